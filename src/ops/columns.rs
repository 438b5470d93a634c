//! The columns that every table of methods shares.

use crate::class::descriptor;
use crate::report::{Priority, Role, TableBuilder};
use crate::scan::MethodRow;

impl<R: Send + Sync + 'static> TableBuilder<R> {
    /// `class` and `method`.
    pub(super) fn method_name(self, method: fn(&R) -> &MethodRow) -> Self {
        self.path("class", move |row| (&method(row).class.name).into())
            .role(Role::Class)
            .text("method", move |row| method(row).name().into())
            .role(Role::Method)
    }

    /// `size`, `over_by` and `verdict`, when `FreqInlineSize` is `limit`.
    pub(super) fn size_and_verdict(self, limit: u32, method: fn(&R) -> &MethodRow) -> Self {
        self.integer("size", move |row| method(row).size())
            .integer("over_by", move |row| {
                method(row).size().saturating_sub(limit)
            })
            .priority(Priority::High)
            .text("verdict", move |row| {
                method(row).verdict(limit).label().into()
            })
            .role(Role::Verdict)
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
        .priority(Priority::Medium)
        .text("descriptor", move |row| of(row).into())
        .role(Role::Descriptor)
        .priority(Priority::VeryLow)
    }

    /// `source`, `artifact` and `jar`.
    pub(super) fn whereabouts(
        self,
        method: impl Fn(&R) -> Option<&MethodRow> + Copy + Send + Sync + 'static,
    ) -> Self {
        self.path("source", move |row| {
            method(row).and_then(MethodRow::source).into()
        })
        .role(Role::SourcePosition)
        .priority(Priority::VeryHigh)
        .path("artifact", move |row| {
            method(row)
                .and_then(|method| method.class.root.jar.artifact.as_ref())
                .into()
        })
        .priority(Priority::Low)
        .path("jar", move |row| {
            method(row).map(|method| &method.class.root.label).into()
        })
        .role(Role::Jar)
        .priority(Priority::Highest)
    }
}
