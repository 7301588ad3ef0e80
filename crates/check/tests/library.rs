#![cfg(test)]

use std::collections::BTreeSet;

use check::Step;

#[test]
fn every_built_in_scenario_passes_and_each_variant_has_its_own_fix() {
    for entry in library::all() {
        let report = check::check(entry.text).unwrap();
        assert_eq!(report.problems, [""; 0], "{}", entry.id);

        // A target's value varies with the seed, so its key is what is compared.
        let names = scenario::Scenario::from_toml(entry.text).unwrap().names;
        let key =
            |value: &String| names.iter().find(|(_, name)| name.values.contains(value)).map(|(key, _)| key);
        let fix = |steps: &[Step]| -> BTreeSet<_> {
            let moves = steps.iter().filter_map(|step| match step {
                Step::Choose { choice, target, .. } => Some((choice.clone(), target.as_ref().and_then(key))),
                _ => None,
            });
            moves.collect()
        };
        let fixes: BTreeSet<_> = report.variants.iter().map(|variant| fix(&variant.shortest)).collect();
        assert_eq!(fixes.len(), entry.variants, "{}: {fixes:?}", entry.id);
        for variant in &report.variants {
            let moves = variant.shortest.iter().filter(|step| matches!(step, Step::Choose { .. }));
            assert_eq!(moves.count(), fix(&variant.shortest).len(), "a move repeats: {:?}", variant.shortest);
        }
    }
}
