use foldhash::HashMap;

/// HotSpot's profile of one method: how often the branch at each offset was taken and not taken.
pub type BranchCounts = HashMap<u16, [u64; 2]>;
