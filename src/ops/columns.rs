//! The columns that every table of methods shares.

use crate::class::descriptor;
use crate::report::TableBuilder;
use crate::scan::MethodRow;

impl<R: Send + Sync + 'static> TableBuilder<R> {
    /// `class` and `method`.
    pub(super) fn method_name(self, method: fn(&R) -> &MethodRow) -> Self {
        self.path("class", move |row| (&method(row).class.name).into())
            .text("method", move |row| method(row).name().into())
    }

    /// `size`, `over_by` and `verdict`, when `FreqInlineSize` is `limit`.
    pub(super) fn size_and_verdict(self, limit: u32, method: fn(&R) -> &MethodRow) -> Self {
        self.integer("size", move |row| method(row).size())
            .integer("over_by", move |row| {
                method(row).size().saturating_sub(limit)
            })
            .detail(3)
            .text("verdict", move |row| {
                method(row).verdict(limit).label().into()
            })
    }

    /// `parameters`, `descriptor`, `source`, `artifact` and `jar`.
    pub(super) fn method_details(self, method: fn(&R) -> &MethodRow) -> Self {
        self.signature(move |row| Some(method(row).descriptor()))
            .whereabouts(move |row| Some(method(row)))
    }

    /// `parameters` and `descriptor`.
    pub(super) fn signature(
        self,
        of: impl Fn(&R) -> Option<&str> + Copy + Send + Sync + 'static,
    ) -> Self {
        self.text("parameters", move |row| {
            of(row)
                .map(|text| descriptor::parameters(text, ", "))
                .into()
        })
        .detail(4)
        .text("descriptor", move |row| of(row).into())
        .detail(6)
    }

    /// `source`, `artifact` and `jar`.
    pub(super) fn whereabouts(
        self,
        method: impl Fn(&R) -> Option<&MethodRow> + Copy + Send + Sync + 'static,
    ) -> Self {
        self.path("source", move |row| {
            method(row).and_then(MethodRow::source).into()
        })
        .detail(2)
        .path("artifact", move |row| {
            method(row)
                .and_then(|method| method.class.home.jar.artifact.as_ref())
                .into()
        })
        .detail(5)
        .path("jar", move |row| {
            method(row).map(|method| &method.class.home.label).into()
        })
        .detail(1)
    }
}
