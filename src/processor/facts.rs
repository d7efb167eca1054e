//! What differs between families, apart from layouts. `rows.rs` has the values.

use super::Processor;

/// One family's facts. No field has a default, so a new family compiles only once its row is whole.
#[allow(dead_code, reason = "some facts serve only the GPU's reads, and some only the mock")]
pub struct Facts {
    pub grouping: Grouping,
    /// The most shader arrays that an engine has.
    pub arrays_per_engine: u32,
    /// The waves that a SIMD can hold.
    pub wave_slots: u32,
    pub widths: Widths,
    pub key: KeyRecipe,
    pub agprs: Agprs,
    /// The registers in a block of SGPR_SIZE. `None` where every wave gets the same.
    pub sgpr_block: Option<u32>,
    /// The bytes in a block of LDS_SIZE.
    pub lds_block: u32,
    /// The width of the cycle counter.
    pub cycle_bits: u32,
    pub steady_clock: SteadyClock,
    pub hazard: Hazard,
    pub encoding: Encoding,
    pub descriptor: Descriptor,
    /// Whether the hardware tells a wave its index in the workgroup.
    pub gives_wave_index: bool,
    /// Whether a launch may come as AMD's extended dispatch packet.
    pub has_extended_packet: bool,
    /// Whether workgroups may come in clusters.
    pub has_clusters: bool,
    /// Whether a region saves an instruction by adding its id as a product. Before gfx10 the id then
    /// takes a VGPR, which the parts that give a kernel only 64 cannot spare.
    pub multiplies_region_id: bool,
    /// Whether scalar loads and messages have a counter of their own.
    pub has_kmcnt: bool,
}

/// How SIMDs make up a compute unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// HW_ID names the CU, which has four SIMDs.
    Cu,
    /// HW_ID1 names a WGP. Its even SIMDs form one CU, and its odd SIMDs another.
    CuPairs,
    /// HW_ID1 names a WGP, which is one CU of four SIMDs.
    Wgp,
}

impl Grouping {
    #[inline(always)]
    pub const fn simds_per_cu(self) -> u32 {
        match self {
            Self::Cu | Self::Wgp => 4,
            Self::CuPairs => 2,
        }
    }
}

/// The widths that waves can have.
#[derive(Clone, Copy)]
pub enum Widths {
    Only64,
    Either,
    Only32,
}

/// The reads that make a compute unit's key.
#[derive(Clone, Copy)]
pub enum KeyRecipe {
    /// One run of HW_ID.
    HwId,
    /// That run, and XCC_ID.
    HwIdAndXcc,
    /// One run of HW_ID1, masked.
    HwId1,
    /// A run of HW_ID1, and the engine from the message.
    HwId1AndEngine,
    /// The WGP and array from HW_ID1, and the engine and die from the message.
    HwId1EngineAndXcc,
}

/// Where accumulation registers come from.
#[derive(Clone, Copy)]
pub enum Agprs {
    Absent,
    /// A second file, of which a wave gets as many as it gets VGPRs.
    OwnFile,
    /// The part of the wave's vector registers from ACCV_OFFSET on.
    SharedFile,
}

/// The clock that all waves share.
#[derive(Clone, Copy)]
pub enum SteadyClock {
    Absent,
    /// No source gives its rate.
    UnknownRate,
    /// Its rate on the whole family.
    Khz(u32),
    /// Its rate on those processors for which a source gives one.
    KhzOn(&'static [(Processor, u32)]),
}

/// What can go wrong around an `s_getreg_b32` that the compiler does not see.
#[derive(Clone, Copy)]
pub enum Hazard {
    Absent,
    /// Two wait states must follow an `s_setreg` of the same register.
    AfterSetreg,
    /// A memory instruction may not have read its address from the output register yet.
    PendingAddress,
    /// If a vector instruction has read the output register, the next reader may see its old value.
    StaleOutput,
    /// The same, but only in a wave64.
    StaleOutputInWave64,
    /// The status registers show the effects of ALU instructions that may still be in flight.
    AluInFlight,
}

/// The form of a raw buffer descriptor.
#[allow(dead_code, reason = "only the GPU's stores use it")]
#[derive(Clone, Copy)]
pub enum Descriptor {
    /// A 48-bit base, the length in word 2, and this word 3.
    Flags(u32),
    /// A 57-bit base, then a 45-bit length, and no flags.
    Wide,
}

/// The generations that differ in how they encode waits, oldest first.
#[derive(Clone, Copy)]
pub enum Encoding {
    Gfx6,
    Gfx9,
    Gfx10_1,
    Gfx10_3,
    Gfx11,
    Gfx12,
    Gfx12_5,
}

impl Encoding {
    pub const fn is_between(self, first: Self, last: Self) -> bool {
        first as u8 <= self as u8 && self as u8 <= last as u8
    }
}
