//! A model's streamed response, read as either API. Where it is cut into chunks must not matter.
#![no_main]

use model::{Assembler, Model};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for api in ["anthropic", "openai"] {
        let settings = [("MODEL_API", api), ("MODEL_BASE_URL", "http://localhost"), ("MODEL", "stand-in")];
        let setting = |name: &str| settings.iter().find(|one| one.0 == name).map(|one| one.1.to_owned());
        let model = Model::from_settings(setting).unwrap().unwrap();
        let read = |size| {
            let mut response = Assembler::new(&model, 0);
            let previews: Vec<_> = bytes.chunks(size).flat_map(|chunk| response.push(chunk)).collect();
            format!("{previews:?} {:?}", response.finish())
        };
        assert_eq!(read(usize::MAX), read(1 + bytes.len() % 61));
    }
    turn::Reader::default().push(bytes).ok();
});
