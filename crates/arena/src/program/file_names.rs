/// The files that were renamed to be built, each with the name that its author knows it by.
#[derive(Clone, Debug, Default)]
pub struct FileNames(pub Vec<[String; 2]>);

impl FileNames {
    /// A compiler's or a program's message, with the author's names.
    pub fn restore(&self, mut message: String) -> String {
        let is_in_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        for [built, own] in &self.0 {
            let mut restored = String::new();
            let mut rest = &message[..];
            while let Some((before, after)) = rest.split_once(built) {
                // A longer path is that of some other file.
                let before = before.strip_suffix("./").unwrap_or(before);
                let is_whole = !before.ends_with(is_in_a_name)
                    && !before.ends_with('/')
                    && !after.starts_with(is_in_a_name);
                restored.extend([before, if is_whole { own } else { built }]);
                rest = after;
            }
            message = restored + rest;
        }
        message
    }
}
