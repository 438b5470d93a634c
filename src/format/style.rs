//! What the user chose beside the format.

/// Settings that some formats use.
#[derive(Debug, Clone)]
pub struct Style {
    /// Whether CSV and aligned tables start with the column names.
    pub header: bool,
    /// The ASCII character between CSV cells.
    pub delimiter: u8,
    /// The width of the terminal, if the output goes to one.
    pub terminal_width: Option<usize>,
    /// Whether an aligned table may use colour.
    pub color: bool,
    /// The cells that a SARIF message lists, if not the usual ones.
    pub message_columns: Vec<String>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            header: true,
            delimiter: b',',
            terminal_width: None,
            color: false,
            message_columns: Vec::new(),
        }
    }
}
