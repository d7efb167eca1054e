//! STATUS, and STATE_PRIV, which takes over its writable flags on gfx12.

use super::declare::{layouts, meanings};

meanings! {
    scc "Scalar condition code: the last scalar compare or carry"
    spi_prio "Priority given at launch, 0 (lowest) to 3"
    sys_prio "Priority given at launch, 0 (lowest) to 3"
    wave_prio "Priority set by `s_setprio`, 0 (lowest) to 3"
    user_prio "Priority set by `s_setprio`, 0 (lowest) to 3"
    r#priv "The wave runs privileged, in the trap handler"
    trap_en "A trap handler is installed"
    ttrace_en "Thread trace records this wave"
    export_rdy "Export buffer space has been granted"
    execz "EXEC is zero: no lane is active"
    vccz "VCC is zero"
    in_tg "The workgroup has more than one wave"
    in_wg "The workgroup has more than one wave"
    in_barrier "The wave waits at a barrier"
    halt "The wave is halted, or is about to be"
    trap "The wave is about to enter the trap handler"
    ttrace_cu_en "Thread trace is on for this compute unit"
    ttrace_simd_en "Thread trace is on for this SIMD"
    trap_barrier_complete "The trap handler's barrier has completed"
    valid "The slot holds a live wave"
    ecc_err "An ECC error has occurred"
    cluster_trap_barrier_complete "The trap handler's cluster barrier has completed"
    skip_export "Export instructions are ignored"
    perf_en "Performance counters count this wave"
    cond_dbg_user "Condition of `s_cbranch_cdbguser`"
    cond_dbg_sys "Condition of `s_cbranch_cdbgsys`"
    data_atc "Data addresses go through the IOMMU's translation cache"
    inst_atc "Instruction addresses go through the IOMMU's translation cache"
    dispatch_cache_ctrl "Cache policy of the dispatch; AMD publishes no encoding"
    allow_replay "Memory accesses may be replayed after a page fault"
    oreo_conflict "Graphics export-ordering conflict, by its name; AMD publishes no definition"
    fatal_halt "The wave is halted by an error that it cannot continue from"
    no_vgprs "The wave has released its vector registers"
    lds_param_ready "A pixel shader's parameters have arrived in LDS"
    must_gs_alloc "A geometry shader must request its output space before it ends"
    must_export "A graphics shader must export before it ends"
    idle "The wave has no instruction outstanding"
    scratch_en "The wave has scratch memory"
    wave64 "The wave is 64 lanes wide, not 32"
    dvgpr_en "Vector registers are allocated dynamically"
    wgp_takeover "The workgroup was launched to take the whole WGP"
    wg_rr_en "Workgroups are scheduled round-robin"
    sleep_wakeup "An `s_wakeup` is pending, so the next `s_sleep` is skipped"
    barrier_complete "The workgroup barrier has completed and has not been waited on"
    named_barrier_complete "The named barrier has completed and has not been waited on"
    named_barrier_id "The named barrier that the wave has joined"
    poison_err "The wave consumed data poisoned by an uncorrectable ECC error"
    cluster_barrier_complete "The cluster barrier has completed and has not been waited on"
}

layouts! {
    Status:

    /// STATUS on gfx6 and gfx7.
    StatusGfx6 {
        scc: bool @ 0 + 1,
        spi_prio: u8 @ 1 + 2,
        wave_prio: u8 @ 3 + 2,
        r#priv: bool @ 5 + 1,
        trap_en: bool @ 6 + 1,
        ttrace_en: bool @ 7 + 1,
        export_rdy: bool @ 8 + 1,
        execz: bool @ 9 + 1,
        vccz: bool @ 10 + 1,
        in_tg: bool @ 11 + 1,
        in_barrier: bool @ 12 + 1,
        halt: bool @ 13 + 1,
        trap: bool @ 14 + 1,
        ttrace_cu_en: bool @ 15 + 1,
        valid: bool @ 16 + 1,
        ecc_err: bool @ 17 + 1,
        skip_export: bool @ 18 + 1,
        perf_en: bool @ 19 + 1,
        cond_dbg_user: bool @ 20 + 1,
        cond_dbg_sys: bool @ 21 + 1,
        data_atc: bool @ 22 + 1,
        inst_atc: bool @ 23 + 1,
        dispatch_cache_ctrl: u8 @ 24 + 3,
        must_export: bool @ 27 + 1 gap 4,
    }

    /// STATUS on gfx8.
    StatusGfx8 {
        scc: bool @ 0 + 1,
        spi_prio: u8 @ 1 + 2,
        user_prio: u8 @ 3 + 2,
        r#priv: bool @ 5 + 1,
        trap_en: bool @ 6 + 1,
        ttrace_en: bool @ 7 + 1,
        export_rdy: bool @ 8 + 1,
        execz: bool @ 9 + 1,
        vccz: bool @ 10 + 1,
        in_tg: bool @ 11 + 1,
        in_barrier: bool @ 12 + 1,
        halt: bool @ 13 + 1,
        trap: bool @ 14 + 1,
        ttrace_cu_en: bool @ 15 + 1,
        valid: bool @ 16 + 1,
        ecc_err: bool @ 17 + 1,
        skip_export: bool @ 18 + 1,
        perf_en: bool @ 19 + 1,
        cond_dbg_user: bool @ 20 + 1,
        cond_dbg_sys: bool @ 21 + 1,
        allow_replay: bool @ 22 + 1,
        inst_atc: bool @ 23 + 1 gap 3,
        must_export: bool @ 27 + 1 gap 4,
    }

    /// STATUS on gfx900 to gfx90c.
    StatusGfx9 {
        scc: bool @ 0 + 1,
        spi_prio: u8 @ 1 + 2,
        user_prio: u8 @ 3 + 2,
        r#priv: bool @ 5 + 1,
        trap_en: bool @ 6 + 1,
        ttrace_en: bool @ 7 + 1,
        export_rdy: bool @ 8 + 1,
        execz: bool @ 9 + 1,
        vccz: bool @ 10 + 1,
        in_tg: bool @ 11 + 1,
        in_barrier: bool @ 12 + 1,
        halt: bool @ 13 + 1,
        trap: bool @ 14 + 1,
        ttrace_cu_en: bool @ 15 + 1,
        valid: bool @ 16 + 1,
        ecc_err: bool @ 17 + 1,
        skip_export: bool @ 18 + 1,
        perf_en: bool @ 19 + 1,
        cond_dbg_user: bool @ 20 + 1,
        cond_dbg_sys: bool @ 21 + 1,
        allow_replay: bool @ 22 + 1,
        fatal_halt: bool @ 23 + 1 gap 3,
        must_export: bool @ 27 + 1 gap 4,
    }

    /// STATUS on gfx942 and gfx950.
    StatusGfx942 {
        scc: bool @ 0 + 1,
        spi_prio: u8 @ 1 + 2,
        user_prio: u8 @ 3 + 2,
        r#priv: bool @ 5 + 1,
        trap_en: bool @ 6 + 1,
        ttrace_en: bool @ 7 + 1,
        export_rdy: bool @ 8 + 1,
        execz: bool @ 9 + 1,
        vccz: bool @ 10 + 1,
        in_tg: bool @ 11 + 1,
        in_barrier: bool @ 12 + 1,
        halt: bool @ 13 + 1,
        trap: bool @ 14 + 1,
        ttrace_cu_en: bool @ 15 + 1,
        valid: bool @ 16 + 1,
        ecc_err: bool @ 17 + 1,
        skip_export: bool @ 18 + 1,
        perf_en: bool @ 19 + 1,
        cond_dbg_user: bool @ 20 + 1,
        cond_dbg_sys: bool @ 21 + 1,
        allow_replay: bool @ 22 + 1,
        fatal_halt: bool @ 23 + 1 gap 3,
        must_export: bool @ 27 + 1,
        scratch_en: bool @ 28 + 1 gap 2,
        idle: bool @ 31 + 1,
    }

    /// STATUS on gfx10.
    StatusGfx10 {
        scc: bool @ 0 + 1,
        spi_prio: u8 @ 1 + 2,
        user_prio: u8 @ 3 + 2,
        r#priv: bool @ 5 + 1,
        trap_en: bool @ 6 + 1,
        ttrace_en: bool @ 7 + 1,
        export_rdy: bool @ 8 + 1,
        execz: bool @ 9 + 1,
        vccz: bool @ 10 + 1,
        in_tg: bool @ 11 + 1,
        in_barrier: bool @ 12 + 1,
        halt: bool @ 13 + 1,
        trap: bool @ 14 + 1,
        ttrace_simd_en: bool @ 15 + 1,
        valid: bool @ 16 + 1,
        ecc_err: bool @ 17 + 1,
        skip_export: bool @ 18 + 1,
        perf_en: bool @ 19 + 1 gap 3,
        fatal_halt: bool @ 23 + 1 gap 3,
        must_export: bool @ 27 + 1 gap 4,
    }

    /// STATUS on gfx11.
    StatusGfx11 {
        scc: bool @ 0 + 1,
        spi_prio: u8 @ 1 + 2,
        user_prio: u8 @ 3 + 2,
        r#priv: bool @ 5 + 1,
        trap_en: bool @ 6 + 1,
        ttrace_en: bool @ 7 + 1,
        export_rdy: bool @ 8 + 1,
        execz: bool @ 9 + 1,
        vccz: bool @ 10 + 1,
        in_tg: bool @ 11 + 1,
        in_barrier: bool @ 12 + 1,
        halt: bool @ 13 + 1,
        trap: bool @ 14 + 1,
        ttrace_simd_en: bool @ 15 + 1,
        valid: bool @ 16 + 1,
        ecc_err: bool @ 17 + 1,
        skip_export: bool @ 18 + 1,
        perf_en: bool @ 19 + 1,
        cond_dbg_user: bool @ 20 + 1,
        cond_dbg_sys: bool @ 21 + 1,
        oreo_conflict: bool @ 22 + 1,
        fatal_halt: bool @ 23 + 1,
        no_vgprs: bool @ 24 + 1,
        lds_param_ready: bool @ 25 + 1,
        must_gs_alloc: bool @ 26 + 1,
        must_export: bool @ 27 + 1,
        idle: bool @ 28 + 1,
        scratch_en: bool @ 29 + 1 gap 2,
    }

    /// STATUS on gfx12.0.
    StatusGfx12 gap 5 {
        r#priv: bool @ 5 + 1,
        trap_en: bool @ 6 + 1 gap 1,
        export_rdy: bool @ 8 + 1,
        execz: bool @ 9 + 1,
        vccz: bool @ 10 + 1,
        in_wg: bool @ 11 + 1 gap 2,
        trap: bool @ 14 + 1,
        trap_barrier_complete: bool @ 15 + 1,
        valid: bool @ 16 + 1 gap 1,
        skip_export: bool @ 18 + 1 gap 3,
        oreo_conflict: bool @ 22 + 1,
        fatal_halt: bool @ 23 + 1,
        no_vgprs: bool @ 24 + 1,
        lds_param_ready: bool @ 25 + 1,
        must_gs_alloc: bool @ 26 + 1,
        must_export: bool @ 27 + 1,
        idle: bool @ 28 + 1,
        wave64: bool @ 29 + 1,
        dvgpr_en: bool @ 30 + 1,
        wgp_takeover: bool @ 31 + 1,
    }

    /// STATUS on gfx12.5.
    StatusGfx12_5 gap 5 {
        r#priv: bool @ 5 + 1,
        trap_en: bool @ 6 + 1 gap 2,
        execz: bool @ 9 + 1,
        vccz: bool @ 10 + 1,
        in_wg: bool @ 11 + 1 gap 2,
        trap: bool @ 14 + 1,
        trap_barrier_complete: bool @ 15 + 1,
        valid: bool @ 16 + 1,
        cluster_trap_barrier_complete: bool @ 17 + 1 gap 5,
        fatal_halt: bool @ 23 + 1,
        no_vgprs: bool @ 24 + 1 gap 3,
        idle: bool @ 28 + 1,
        wave64: bool @ 29 + 1,
        dvgpr_en: bool @ 30 + 1,
        wgp_takeover: bool @ 31 + 1,
    }
}

layouts! {
    StatePriv:

    /// STATE_PRIV on gfx12.0.
    StatePrivGfx12 {
        wg_rr_en: bool @ 0 + 1,
        sleep_wakeup: bool @ 1 + 1,
        barrier_complete: bool @ 2 + 1,
        named_barrier_complete: bool @ 3 + 1,
        named_barrier_id: u8 @ 4 + 5,
        scc: bool @ 9 + 1,
        sys_prio: u8 @ 10 + 2,
        user_prio: u8 @ 12 + 2,
        halt: bool @ 14 + 1,
        poison_err: bool @ 15 + 1,
        cond_dbg_user: bool @ 16 + 1,
        cond_dbg_sys: bool @ 17 + 1,
        scratch_en: bool @ 18 + 1,
        perf_en: bool @ 19 + 1,
        ttrace_en: bool @ 20 + 1 gap 11,
    }

    /// STATE_PRIV on gfx12.5.
    StatePrivGfx12_5 {
        wg_rr_en: bool @ 0 + 1,
        sleep_wakeup: bool @ 1 + 1,
        barrier_complete: bool @ 2 + 1,
        named_barrier_complete: bool @ 3 + 1,
        named_barrier_id: u8 @ 4 + 5,
        scc: bool @ 9 + 1,
        sys_prio: u8 @ 10 + 2,
        user_prio: u8 @ 12 + 2,
        halt: bool @ 14 + 1,
        poison_err: bool @ 15 + 1,
        cluster_barrier_complete: bool @ 16 + 1,
        cond_dbg_sys: bool @ 17 + 1,
        scratch_en: bool @ 18 + 1,
        perf_en: bool @ 19 + 1,
        ttrace_en: bool @ 20 + 1,
        cond_dbg_user: bool @ 21 + 1 gap 10,
    }
}
