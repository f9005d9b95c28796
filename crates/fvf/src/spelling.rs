//! Suggestions for misspelt words.

/// The word of `known` that `word` was most likely meant to be, in any letter case.
///
/// It is `None` when nothing is close enough to be worth suggesting. Of equally close words, the
/// first wins.
///
/// ```
/// assert_eq!(fvf::nearest_word("ofset", ["offset", "stride"]), Some("offset"));
/// assert_eq!(fvf::nearest_word("banana", ["offset", "stride"]), None);
/// ```
pub fn nearest_word<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.to_ascii_lowercase();
    let close = known.into_iter().filter_map(|candidate| {
        let name = candidate.as_ref().to_ascii_lowercase();
        if word.len() > 3 * name.len() {
            return None;
        }
        let edits = strsim::osa_distance(&word, &name);
        let contained = word.len() > 2 && (name.contains(&word) || word.contains(&name));
        (contained || 2 * edits <= word.len().max(name.len())).then_some((edits, candidate))
    });
    close.min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate)
}
