//! Generates the types of each example's FOM.

fn main() {
    for name in ["Chat", "Checkpoint", "Cosimulation", "Handover", "Sensors"] {
        let folder = name.to_lowercase();
        fom::generate::Generator::new([format!("{folder}/{name}.xml")])
            .build(&format!("{folder}.rs"));
    }
}
