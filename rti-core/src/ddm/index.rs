//! A spatial index over regions in any number of dimensions.
//!
//! Regions with the same dimensions share an R*-tree over the three widest of them. The index only
//! narrows the search: callers test what it finds against all dimensions, so matching is exact.

use std::{collections::BTreeSet, sync::Arc};

use parking_lot::Mutex;
use rstar::{AABB, RTree, RTreeObject};
use rti_protocol::{DimensionHandle, Extent, Fdd};
use rustc_hash::FxHashMap;

const AXES: usize = 3;

#[derive(Clone, Debug)]
pub struct Index<T> {
    trees: Vec<Tree<T>>,
    /// The last search and what it found. A move and the update after it ask the same several times.
    last: Arc<Mutex<(Extent, Vec<T>)>>,
}

#[derive(Clone, Debug)]
struct Tree<T> {
    dimensions: Vec<DimensionHandle>,
    axes: [Option<DimensionHandle>; AXES],
    /// Each cell once. Thousands of regions may be alike, and a tree cannot tell those apart.
    cells: RTree<Cell>,
    items: FxHashMap<Cell, BTreeSet<T>>,
}

/// The lower and upper bound on each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cell([(u32, u32); AXES]);

impl RTreeObject for Cell {
    type Envelope = AABB<[f64; AXES]>;

    /// Boxes are closed and ranges half-open, so a box ends half a step early.
    fn envelope(&self) -> Self::Envelope {
        let (lower, upper) =
            (self.0.map(|axis| axis.0.into()), self.0.map(|axis| f64::from(axis.1) - 0.5));
        AABB::from_corners(lower, upper)
    }
}

impl<T> Tree<T> {
    fn holds(&self, extent: &Extent) -> bool {
        self.dimensions.iter().eq(extent.ranges().iter().map(|range| &range.0))
    }

    /// What the cell's items cover, unless they have more dimensions than the tree has axes.
    fn extent(&self, cell: &Cell) -> Option<Extent> {
        let ranges = self.axes.iter().zip(cell.0);
        let ranges = ranges.filter_map(|(axis, range)| Some(((*axis)?, (range.0..range.1).into())));
        (self.dimensions.len() <= AXES).then(|| ranges.collect())
    }

    /// An axis that the extent lacks does not restrict it.
    fn cell(&self, extent: &Extent) -> Cell {
        Cell(self.axes.map(|axis| match axis.map(|dimension| extent.get(dimension)) {
            Some(Some(range)) => (range.lower, range.upper),
            Some(None) => (0, u32::MAX),
            None => (0, 1),
        }))
    }
}

impl<T: Copy + Ord> Index<T> {
    pub fn insert(&mut self, fdd: &Fdd, extent: &Extent, item: T) {
        self.last = Arc::default();
        let position = self.trees.iter().position(|tree| tree.holds(extent)).unwrap_or_else(|| {
            let dimensions: Vec<_> = extent.ranges().iter().map(|range| range.0).collect();
            let mut widest_last = dimensions.clone();
            widest_last.sort_by_key(|&dimension| fdd.dimension(dimension).map(|it| it.upper_bound));
            let axes = std::array::from_fn(|_| widest_last.pop());
            self.trees.push(Tree {
                dimensions,
                axes,
                cells: RTree::new(),
                items: FxHashMap::default(),
            });
            self.trees.len() - 1
        });
        let tree = &mut self.trees[position];
        let cell = tree.cell(extent);
        let items = tree.items.entry(cell).or_default();
        if items.is_empty() {
            tree.cells.insert(cell);
        }
        items.insert(item);
    }

    pub fn remove(&mut self, extent: &Extent, item: T) {
        self.last = Arc::default();
        let Some(tree) = self.trees.iter_mut().find(|tree| tree.holds(extent)) else { return };
        let cell = tree.cell(extent);
        if tree.items.get_mut(&cell).is_some_and(|items| items.remove(&item) && items.is_empty()) {
            tree.items.remove(&cell);
            tree.cells.remove(&cell);
        }
    }

    /// Visits every item that overlaps `extent`, and possibly others, in no particular order.
    /// `visit` must not search this index.
    pub fn near(&self, extent: &Extent, visit: impl FnMut(T)) {
        let (asked, found) = &mut *self.last.lock();
        if asked != extent {
            asked.clone_from(extent);
            found.clear();
            self.cells_near(extent).for_each(|(tree, cell)| found.extend(&tree.items[cell]));
        }
        found.iter().copied().for_each(visit);
    }

    /// Visits every item that a region gains or loses by moving between two `extents`, or by coming
    /// to or going from just one. It may visit others, and some twice.
    pub fn swept(&self, extents: &[Extent], mut visit: impl FnMut(T)) {
        for (tree, cell) in extents.iter().flat_map(|extent| self.cells_near(extent)) {
            let is_kept = matches!(extents, [old, new]
                if tree.extent(cell).is_some_and(|it| it.overlaps(old) == it.overlaps(new)));
            if !is_kept {
                tree.items[cell].iter().copied().for_each(&mut visit);
            }
        }
    }

    fn cells_near(&self, extent: &Extent) -> impl Iterator<Item = (&Tree<T>, &Cell)> {
        let shares = |tree: &&Tree<T>| tree.dimensions.iter().any(|&it| extent.get(it).is_some());
        self.trees.iter().filter(shares).flat_map(|tree| {
            let cells = tree.cells.locate_in_envelope_intersecting(tree.cell(extent).envelope());
            cells.map(move |cell| (tree, cell))
        })
    }
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { trees: Vec::new(), last: Arc::default() }
    }
}
