//! An enrolment and an assertion, one to a line. Both are checked against the same challenge.
#![no_main]

use proof::{Assertion, Enrolment};

const ORIGIN: &str = "http://localhost";

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((enrolment, assertion)) = input.split_once('\n') else { return };
    let Ok(enrolment) = serde_json::from_str::<Enrolment>(enrolment) else { return };
    let Ok(passkey) = enrolment.accept(ORIGIN, "challenge") else { return };
    let Ok(assertion) = serde_json::from_str::<Assertion>(assertion) else { return };
    if passkey.verify(&assertion, ORIGIN, "challenge").is_ok() {
        assert!(passkey.verify(&assertion, ORIGIN, "another").is_err());
        assert!(passkey.verify(&assertion, "http://localhost:1", "challenge").is_err());
    }
});
