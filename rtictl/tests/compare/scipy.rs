//! The statistics against SciPy's and NumPy's.

use super::*;

#[test]
#[ignore = "needs a Python with scipy and numpy, which PARTITA_PYTHON names"]
fn scipy_and_numpy_get_the_same_figures_from_the_same_files() {
    let folder = TempDir::new().unwrap();
    let python = std::env::var_os("PARTITA_PYTHON").expect("PARTITA_PYTHON is not set");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compare/oracle.py");
    let output = Command::new(python).arg(script).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let cases: Vec<(String, Value)> = serde_json::from_slice(&output.stdout).unwrap();
    assert!(!cases.is_empty());

    let mut faults = Vec::new();
    for (arguments, expected) in cases {
        let found = rtictl(&folder, &format!("compare --json {arguments}")).series();
        check(&arguments, &found, &expected, &mut faults);
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn check(path: &str, found: &Value, expected: &Value, faults: &mut Vec<String>) {
    match expected {
        Value::Object(parts) => {
            parts
                .iter()
                .for_each(|(key, it)| check(&format!("{path}/{key}"), &found[key], it, faults));
        }
        Value::Array(parts) => {
            (0..)
                .zip(parts)
                .for_each(|(at, it)| check(&format!("{path}/{at}"), &found[at], it, faults));
        }
        _ => {
            // For large samples, both sides approximate the p-value.
            let tolerance = if path.ends_with("/ks/p") { 1e-5 } else { 1e-8 };
            let is_near = |(a, b): (f64, f64)| (a - b).abs() <= tolerance * b.abs() + 1e-300;
            if found != expected && !found.as_f64().zip(expected.as_f64()).is_some_and(is_near) {
                faults.push(format!("{path} is {found}, not {expected}"));
            }
        }
    }
}
