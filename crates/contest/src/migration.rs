//! A folder that release 0.2 began goes on, and its games still count.

use std::sync::LazyLock;

use serde_json::json;
use virants_jobs::digest;

use crate::source::{Languages, STOCK, Source, main_classes, parse_table};

static TABLE: LazyLock<Languages> =
    LazyLock::new(|| parse_table(include_str!("languages-0.2.toml")));

/// Replaces the rows that 0.2 wrote and nobody has edited. Tells whether there were any.
pub fn renew_rows(languages: &mut Languages) -> bool {
    let mut is_old = false;
    for (name, row) in languages.iter_mut() {
        if TABLE.get(name) == Some(row) && *row != STOCK[name] {
            *row = STOCK[name].clone();
            is_old = true;
        }
    }
    // A teacher who has removed a language has chosen which there are to be.
    if is_old && TABLE.keys().all(|name| languages.contains_key(name)) {
        let is_taken = languages.values().any(|language| language.claims("bot.cs"));
        if !is_taken {
            languages.entry("csharp".into()).or_insert_with(|| STOCK["csharp"].clone());
        }
    }
    is_old
}

/// What a journal knows an entry by, unless its boards are fresh. It is what 0.2 knew it by, if
/// that ran the same program.
pub fn entry_digest(source: &Source) -> String {
    let Source { files, language, placeholders, .. } = source;
    let stock_name =
        source.language_name.as_ref().filter(|name| STOCK.get(*name) == Some(language));
    let row = stock_name.and_then(|name| TABLE.get(name)).unwrap_or(language);
    let sizes: Vec<_> = files.iter().map(|(name, content)| (name, content.len())).collect();
    let mut outline = vec![json!(sizes), json!(row.build), json!(row.run)];
    if !row.dialects.is_empty() {
        outline.push(json!(row.dialects));
    }

    // It took the last file called main, and the first class that had one.
    let mut sources = files.iter().filter(|(path, _)| language.claims(path));
    let is_main = |path: &&String| {
        let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        name.rsplit_once('.').is_some_and(|(stem, _)| stem == "main")
    };
    let last_main = sources.clone().map(|(path, _)| path).rfind(is_main);
    let old_main = last_main.map(|path| format!("./{}", &path[source.root.len()..]));
    let is_other_file =
        language.has("{source}") && old_main.is_some() && old_main != placeholders.main_source;
    let is_other_class = language.has("{class}")
        && sources.find_map(|(path, content)| main_classes(path, content).into_iter().next())
            != placeholders.class;
    if is_other_file || is_other_class {
        outline.push(json!([placeholders.main_source, placeholders.class]));
    }
    digest([json!(outline).to_string().into_bytes()].into_iter().chain(files.values().cloned()))
}
