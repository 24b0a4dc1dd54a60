//! CSV as people save it.

use super::*;

const REFERENCE: &str = "time,Höhe,v\n0,1000,-1\n0.5,2000,2\n1,3000,4\n";
const CLEAN: &str = "time,Höhe,v\n0,1234.5,-1.25\n0.5,2000,2.125\n1,3456.75,4\n";

fn german() -> String {
    CLEAN.replace(',', ";").replace('.', ",")
}

fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

#[track_caller]
fn reads_as_clean(candidate: impl AsRef<[u8]>, options: &str) {
    let found = compare(REFERENCE, &candidate, &format!("--json {options}")).series();
    assert_near(&found["Höhe"]["max_error"], 456.75);
    let clean = compare(REFERENCE, CLEAN, "--json").series();
    assert_eq!(found, clean, "{}", String::from_utf8_lossy(candidate.as_ref()));
}

#[test]
fn delimiters_and_numbers() {
    for candidate in [
        german(),
        german().replace(';', "\t"),
        german().replace("1234", "1.234").replace("2000", "2.000"),
        german().replace("1234", "1\u{202f}234").replace("2000", "2 000"),
        german().replace(';', "\",\"").replace('\n', "\"\n\"").replacen("time\"", "time", 1) + "\"",
        format!("sep=:\n{}", CLEAN.replace(',', ":")),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', " , ").replace("Höhe", "\"Höhe\""),
        CLEAN.replace("1234.5", "\"1,234.5\"").replace("2000", "2'000"),
        CLEAN.replace("-1.25", "−125E-2").replace(",4", ",+4."),
    ] {
        reads_as_clean(candidate, "");
    }
}

#[test]
fn spaces_part_cells_as_in_the_files_of_gnuplot_matlab_and_r() {
    let spaced = CLEAN.replace(',', " ");
    for candidate in [
        spaced.clone(),
        format!("   {}", CLEAN.replace(',', "    ").replace('\n', " \r\n   ")),
        format!(
            "# Run 2 of 3, at 20 Hz\n# {}# Block 2 ends at 1\n",
            spaced.replace("-1.25", "-1.25\n")
        ),
        format!("% {spaced}"),
        spaced.replace("time", "\"time in s\""),
        german().replace(';', " "),
    ] {
        reads_as_clean(candidate, "");
    }
    compare("t,x\n0,1000\n1,2000", "t,x\n0,1 000\n1,2 000", "--max-error 0").ends(0, "passed");
    for rows in ["   1.0000000e+00   1.0050000e+02\n   2.0e+00   2.005e+02", "1 100,5\n2 200,5"] {
        compare("1,100.5\n2,200.5", rows, "--max-error 0").ends(0, "passed: 1 of 1");
    }
}

#[test]
fn rows_and_columns_around_the_data() {
    let below_header = |row| CLEAN.replacen('\n', &format!("\n{row}\n"), 1);
    for candidate in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n\n , ,\n"),
        format!("Flight 7, second try\n\n{CLEAN}"),
        format!("2026-01-31,,\nRate,100\nPilot,Ada,Lovelace\n{CLEAN}# the end\n"),
        format!("Flug 7, 12, 2026;;\n{}", german()),
        format!("Date,2026-01-31,12:00\n{CLEAN}"),
        format!(",Position,Motion\n{CLEAN}"),
        format!("# {CLEAN}"),
        format!("\n,{}", CLEAN.replace('\n', "\n,")),
        below_header("s,m,m/s"),
        below_header("[s],[m],1"),
        CLEAN.replace('\n', ",\"fine; so far,\nat least\"\n").replacen("\"fine", "\"Remarks", 1),
    ] {
        reads_as_clean(candidate, "");
    }
}

#[test]
fn encodings() {
    let marked = format!("\u{feff}{}", german());
    reads_as_clean(&marked, "");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        reads_as_clean(Vec::from_iter(marked.encode_utf16().flat_map(bytes)), "");
    }
    reads_as_clean([&windows_1252("Prüfung bei 20 °C\n"), CLEAN.as_bytes()].concat(), "");
    let old = windows_1252(&german());
    compare(REFERENCE, &old, "").ends(1, "\"b.csv\": line 1: \"H\u{fffd}he\" is garbled");
    compare(REFERENCE, &old, "").ends(1, "--encoding windows-1252");
    reads_as_clean(old, "--encoding ,windows-1252");
    let unmarked = Vec::from_iter(CLEAN.encode_utf16().flat_map(u16::to_le_bytes));
    compare(REFERENCE, &unmarked, "").ends(1, "it is not text in UTF-8");
    reads_as_clean(unmarked, "--encoding utf-8,utf-16le");
}

#[test]
fn a_mark_before_three_digits_needs_evidence_or_an_option() {
    let (zero, open) = ("t,x\n0,0\n1,0", "t;x\n\n0;1.234\n1;2");
    compare(zero, open, "").ends(1, r#""b.csv": line 3: "1.234" could be 1.234 or 1234"#);
    compare(zero, "t,x\n0,\"1,234\"", "").ends(1, r#"line 2: "1,234" could be 1.234 or 1234"#);
    for (candidate, options, largest) in [
        (open, "--decimal point", 2.0),
        (open, "--decimal ,comma", 1234.0),
        ("t;x\n0;1.234\n1;0,5", "", 1234.0),
        ("t;x\n0;1.234\n1;0.500", "", 1.234),
        ("t,x\n0,1.234", "", 1.234),
    ] {
        assert_near(&x(zero, candidate, options)["max_error"], largest);
    }
}

#[test]
fn a_header_that_is_in_doubt_needs_an_option_and_a_missing_one_is_made_up() {
    let candidate = CLEAN.replace("time,Höhe,v", "step,Höhe,v\ns,m,m/s");
    compare(REFERENCE, &candidate, "").ends(1, "line 1 or line 2 could be the header");
    reads_as_clean(candidate, "--header-line 1");
    let series = compare("0,1\n1,2", "0,1\n1,5", "--json").series();
    assert_eq!(series["column 2"]["samples"], 2);
}

#[test]
fn what_could_be_misread_is_refused_with_its_line() {
    for (candidate, message) in [
        (
            "t;x\n0;1,5\n1;2.5",
            r#"line 3, column "x": "2.5" has a decimal point, but "1,5" on line 2"#,
        ),
        ("t,x\r\n\r\n0,1\r\n\r\n1,#DIV/0!", r##"line 5, column "x": "#DIV/0!" is not a number"##),
        ("t,x\r0,1\r1,1 2", r#"line 3, column "x": "1 2" is not a number"#),
        ("t,x,y\n0,1 m,2\n1,2 m,3", r#"line 2, column "x": "1 m" is more than a number"#),
        ("t,x\n0,1,5\n1,2,5", r#"line 2: "5" is in column 3, which has no name"#),
        ("t,x,y\n0,1,2\n1,2", "line 3: it ends after 2 of 3 cells"),
        ("t,x,note\n0,1,\"oops\n1,2,fine\n", "line 2: a quote is opened and never closed"),
        ("t,x\n0,1\n# so,\"oops\n1,2\n", "line 3: a quote is opened and never closed"),
        ("t (s) x y\n0 1 2", "line 1: spaces part it into 4 names, but the rows below into 3"),
        ("t x y\n0 1 2\n1   3", "line 3: it ends after 2 of 3 cells"),
        ("day,time,x\n2026-01-31,9:00,1\n2026-01-31,,2", r#"line 3: "" is not a time of day"#),
        (",t,x\n0,0.5,2", r#"line 1: the first column is the time, but it is "" and not "t""#),
        ("t,x,x\n0,1,2", r#"line 1: two columns are called "x""#),
        (
            ",time,x\n0,0.5,2",
            r#"line 1: the first column is the time, but it is "" and not "time""#,
        ),
        ("t,x,y\nO.5,7,\n1,2,3", r#"line 2: "O.5" is not a time"#),
        ("t,x\n0,1\n,2", r#"line 3: "" is not a time"#),
        ("t,x\n0,1\nTotal,1", r#"line 3: "Total" is not a time"#),
        ("t,x\n01/02/2026,1", r#"line 2: "01/02/2026" is not a time; day and month"#),
        (
            "t,x\n2026-01-31,1\n7,2",
            r#"line 3: "7" is a plain number, but the first time is a date"#,
        ),
    ] {
        compare("t,x\n0,1", candidate, "").ends(1, &format!("cannot read \"b.csv\": {message}"));
    }
}
