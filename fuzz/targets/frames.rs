//! See [`rti_fuzz::frames`].

#![no_main]

libfuzzer_sys::fuzz_target!(init: rti_fuzz::init(), |input: &[u8]| {
    rti_fuzz::frames::run(input);
});
