//! See [`rti_fuzz::models`].

#![no_main]

libfuzzer_sys::fuzz_target!(init: rti_fuzz::init(), |input: &[u8]| {
    rti_fuzz::models::run(input);
});
