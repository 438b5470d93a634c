//! Which files come from one JVM, and what follows from that.

use std::path::PathBuf;

use super::{Compilation, FileKind, FileSummary, Log};

impl Log {
    /// Joins what different files say about one JVM, and gives the native samples their methods.
    /// Call it once, after the last file.
    pub fn finish(&mut self) {
        self.resolve_native_samples();
        let runs: Vec<u32> = (0..self.files.len() as u32).map(|file| self.first_of_run(file)).collect();
        self.files.iter_mut().zip(&runs).for_each(|(file, &run)| file.run = run);
        if (0..).zip(runs).any(|(own, run)| own != run) {
            self.drop_old_snapshots();
            self.join_compilations();
        }
    }

    /// In a container every JVM has the same process id, so two whole logs are always two runs.
    fn first_of_run(&self, file: u32) -> u32 {
        let own = &self.files[file as usize];
        let namesakes =
            (0..).zip(&self.files).filter(|(_, other)| other.process.is_some() && other.process == own.process);
        let first = namesakes.min_by_key(|(_, other)| (other.kind != FileKind::LogCompilation, !other.is_cut_off));
        first.filter(|_| own.kind != FileKind::LogCompilation).map_or(file, |(number, _)| number)
    }

    fn drop_old_snapshots(&mut self) {
        let mut newer = foldhash::HashSet::default();
        for file in
            self.files.iter_mut().rev().filter(|file| matches!(file.kind, FileKind::CodeList | FileKind::CodeHeaps))
        {
            file.is_superseded = !newer.insert((file.run, file.kind == FileKind::CodeList));
        }
        self.compilations.retain(|compilation| !self.files[compilation.file as usize].is_superseded);
        self.heaps.retain(|heap| !self.files[heap.file as usize].is_superseded);
    }

    fn join_compilations(&mut self) {
        let Self { files, compilations, methods, .. } = self;
        let file = |compilation: &Compilation| &files[compilation.file as usize];
        let identity = |compilation: &Compilation| {
            let method = &methods[compilation.method];
            (file(compilation).run, compilation.id, &method.name, &method.descriptor)
        };
        // The first record is kept, and that of a log has the most.
        compilations.sort_by_key(|compilation| (identity(compilation), file(compilation).kind == FileKind::CodeList));
        compilations.dedup_by(|next, kept| {
            (identity(next) == identity(kept) && next.file != kept.file).then(|| kept.absorb(next)).is_some()
        });
    }

    /// The thread logs that a cut-off file names and that were not read.
    pub fn missing_thread_logs<'a>(&'a self, file: &'a FileSummary) -> impl Iterator<Item = &'a PathBuf> {
        let is_read = |name: &PathBuf| {
            // The JVM may have run on another system, so either separator may be in the name.
            let name = name.to_string_lossy();
            self.files
                .iter()
                .any(|other| other.path.file_name().is_some_and(|own| name.ends_with(&*own.to_string_lossy())))
        };
        file.thread_logs.iter().filter(move |name| file.is_cut_off && !is_read(name))
    }
}
