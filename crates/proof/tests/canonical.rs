use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

/// The last two sort one way in UTF-8 and the other in UTF-16.
const LETTERS: [char; 11] = ['a', 'B', '1', '"', '\\', '\n', '\u{1f}', '\u{7f}', 'é', '\u{fb33}', '🙂'];

fn any_text(dice: &mut ChaCha8Rng) -> String {
    (0..dice.random_range(0..4)).filter_map(|_| LETTERS.choose(dice)).collect()
}

fn any_value(dice: &mut ChaCha8Rng, depth: u32) -> Value {
    match dice.random_range(0..if depth == 0 { 5 } else { 9 }) {
        0 => [json!(null), json!(true), json!(-0.0), json!(1.0), json!(1e21), json!(1e-7)]
            .choose(dice)
            .cloned()
            .unwrap_or_default(),
        1 => json!(dice.random::<i64>() >> dice.random_range(0..64)),
        2 => json!(f64::from_bits(dice.random())),
        3 => json!(dice.random::<f64>()),
        4 => json!(any_text(dice)),
        5 => (0..dice.random_range(0..4)).map(|_| any_value(dice, depth - 1)).collect(),
        _ => (0..dice.random_range(0..6)).map(|_| (any_text(dice), any_value(dice, depth - 1))).collect(),
    }
}

#[test]
fn it_agrees_with_another_implementation() {
    let dice = &mut ChaCha8Rng::seed_from_u64(8785);
    for _ in 0..2_000 {
        let value = any_value(dice, 3);
        assert_eq!(proof::canonical(&value).unwrap(), serde_json_canonicalizer::to_string(&value).unwrap());
    }
}
