//! A record file. With no key trusted none is valid, and each refusal has a reason.
#![no_main]

use engine::record::Verifier;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (verdict, room) = match Verifier::new(text, |_| false) {
        Ok(verifier) => verifier.finish(&[]),
        Err(verdict) => (*verdict, None),
    };
    assert!(!verdict.valid && verdict.reason.is_some());
    room.iter().for_each(fuzz::show);
});
