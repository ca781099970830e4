//! A column of repeated words, such as symbols: each word once, and its number for every row.

use std::collections::HashMap;

use super::Uniform;
use crate::table::Cell;

#[derive(Default)]
pub(crate) struct LabelColumn {
    /// Numbered in order of first appearance.
    pub ids: Uniform<u32>,
    /// Still bytes, since the first that are not UTF-8 may come long after the encoding was judged.
    pub words: Vec<Box<[u8]>>,
    known: HashMap<Box<[u8]>, u32>,
    last: u32,
}

impl LabelColumn {
    pub fn push(&mut self, cell: &Cell) {
        match cell {
            Cell::Text(text) => self.push_text(text),
            other => self.push_text(other.text().as_bytes()),
        }
    }

    #[inline]
    pub fn push_text(&mut self, text: &[u8]) {
        self.last = self.id(text.trim_ascii());
        self.ids.push(self.last);
    }

    #[inline]
    fn id(&mut self, word: &[u8]) -> u32 {
        // Symbols come in runs or in turn, so one of two comparisons mostly saves the hash.
        let is = |id: &u32| self.words.get(*id as usize).is_some_and(|known| **known == *word);
        [self.last, self.last + 1]
            .into_iter()
            .find(is)
            .or_else(|| self.known.get(word).copied())
            .unwrap_or_else(|| {
                let id = self.words.len() as u32;
                self.words.push(word.into());
                self.known.insert(word.into(), id);
                id
            })
    }

    pub fn append(&mut self, next: Self) {
        let ids: Vec<u32> = next.words.iter().map(|word| self.id(word)).collect();
        match next.ids.common() {
            Some(id) => self.ids.push_many(ids.get(id as usize).copied().unwrap_or(0), next.ids.len()),
            None => next.ids.distinct().iter().for_each(|&id| self.ids.push(ids[id as usize])),
        }
    }
}
