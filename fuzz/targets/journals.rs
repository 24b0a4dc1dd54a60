//! See [`rti_fuzz::journals`].

#![no_main]

libfuzzer_sys::fuzz_target!(init: rti_fuzz::init(), |input: &[u8]| {
    rti_fuzz::journals::run(input);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    rti_fuzz::packed::mutate(data, size, most, seed, libfuzzer_sys::fuzzer_mutate)
});
