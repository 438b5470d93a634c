//! Rows of methods with their bytes by purpose.

use crate::advice::Breakdown;
use crate::class;
use crate::remedy;
use crate::scan::{MakeRow, Method, MethodRow};

/// Analyses each listed method.
pub(crate) struct Why {
    /// The size to get within.
    pub limit: u32,
}

/// A method with what its analysis found.
pub(crate) struct AnalysedRow {
    pub method: MethodRow,
    pub breakdown: Option<Breakdown>,
    pub size_after: Option<u32>,
    fault: Option<class::Error>,
}

impl AsRef<MethodRow> for AnalysedRow {
    fn as_ref(&self) -> &MethodRow {
        &self.method
    }
}

impl MakeRow for Why {
    type Row = AnalysedRow;

    fn make_row(&self, method: &Method<'_>) -> AnalysedRow {
        let mut row = AnalysedRow {
            method: MethodRow::new(method),
            breakdown: None,
            size_after: None,
            fault: None,
        };
        match remedy::analyse(method, None) {
            Ok(analysis) => {
                row.breakdown = analysis.breakdown();
                row.size_after =
                    analysis.size_after(remedy::target(method.code.size(), self.limit));
            }
            Err(fault) => row.fault = Some(fault),
        }
        row
    }

    fn fault(&self, row: &AnalysedRow) -> Result<(), class::Error> {
        match row.fault {
            Some(fault) => Err(fault),
            None => Ok(()),
        }
    }
}
