//! See [`rti_fuzz::values`].

#![no_main]

libfuzzer_sys::fuzz_target!(init: rti_fuzz::init(), |input: &[u8]| {
    rti_fuzz::values::run(input);
});
