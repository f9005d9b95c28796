//! Which mesh of the original each mesh of the edit is, by their names.

/// A name as far as Blender keeps it, and its place among those that share that. Blender cuts long
/// names, adds `.001` to the second of a name, and calls the meshes that have none `Mesh_0` and on.
pub(super) fn stem(name: &str) -> (&str, u32) {
    let numbered = |(stem, digits): (_, &str)| Some((stem, digits.parse().ok()?));
    let (stem, number) = name.rsplit_once('.').and_then(numbered).unwrap_or((name, 0));
    let unnamed = stem.strip_prefix("Mesh_").and_then(|digits| numbered(("", digits)));
    unnamed.unwrap_or((&stem[..stem.floor_char_boundary(59)], number))
}

/// For each of `old`, its place in `new`, if the two have the same names.
pub(super) fn places(old: &[&str], new: &[&str]) -> Option<Vec<usize>> {
    let [old, new] = [old, new].map(|names| {
        let mut sorted = Vec::from_iter(names.iter().map(|name| stem(name)).zip(0..));
        sorted.sort_unstable();
        sorted
    });
    let mut places = vec![0; old.len()];
    let is_same = old.len() == new.len()
        && old.into_iter().zip(new).all(|(((a, _), from), ((b, _), to))| {
            places[from] = to;
            a == b
        });
    is_same.then_some(places)
}
