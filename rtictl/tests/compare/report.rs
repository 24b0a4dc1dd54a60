//! The HTML page.

use super::*;

fn page(reference: &str, candidate: &str, options: &str) -> (String, Ran) {
    let folder = files(reference, candidate);
    let ran = rtictl(&folder, &format!("compare a.csv b.csv --report r.html {options}"));
    (fs::read_to_string(folder.path().join("r.html")).expect(&ran.err), ran)
}

#[test]
fn a_long_run_makes_a_small_page_that_keeps_a_spike() {
    let spiked = sampled(100_000, |t| if t == 54_321.0 { 700.0 } else { t.sin() });
    let (page, ran) = page(&sampled(100_000, f64::sin), &spiked, "--max-error 1");
    ran.ends(1, "FAILED");
    assert!(page.len() < 150_000, "{}", page.len());
    let figures = Vec::from_iter(page.split("<figure>").skip(1));
    assert_eq!(figures.len(), 3);
    // An axis spans what is drawn.
    assert!(figures[..2].iter().all(|it| it.contains("\n600\n")), "{page}");
    assert!(["<script", "href=", "src=", "url("].iter().all(|it| !page.contains(it)));
}

#[test]
fn any_finite_series_can_be_plotted() {
    let shapes: [fn(f64) -> f64; 5] =
        [|_| 0.0, |_| 7e9, |t| 1e-320 * t, |t| 1.7e308 * t.sin(), |t| 1.0 + f64::EPSILON * t];
    for (shape, count) in shapes.into_iter().flat_map(|it| [(it, 1), (it, 20)]) {
        for sign in [1.0, -1.0] {
            let (page, _) = page(&sampled(count, shape), &sampled(count, |t| sign * shape(t)), "");
            assert!(page.contains("<polyline") && !page.contains("NaN"), "{page}");
        }
    }
}

#[test]
fn names_stay_text() {
    let name = "</svg><script>alert(1)</script>\x1b[2J";
    let reference = format!("t,{name},{name}2\n0,1,1");
    for options in ["--max-error 0", "--json"] {
        let (page, ran) = page(&reference, &format!("t,{name},{name}3\n0,2,2"), options);
        assert!(page.contains("&lt;script&gt;alert(1)") && !page.contains("<script"));
        assert!([ran.out, ran.err].iter().all(|it| it.contains("alert") && !it.contains('\x1b')));
    }
}

#[test]
fn it_does_not_replace_what_it_compares() {
    compare("t,x\n0,1", "t,x\n0,1", "--report ./b.csv").ends(1, "the report would replace");
}
