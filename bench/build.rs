//! Generates the types of the `typed` workload.

fn main() {
    fom::generate::Generator::new(["src/workloads/spatial.xml"]).build("spatial.rs");
}
