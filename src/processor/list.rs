// Every processor, a line each. Both `table.rs` and `build.rs` expand this list.
// Variant, name, EF_AMDGPU_MACH, family, LLVM's aliases | products
processors! {
    Gfx600 "gfx600" 0x20 Gfx6 "tahiti";
    Gfx601 "gfx601" 0x21 Gfx6 "pitcairn" "verde";
    Gfx602 "gfx602" 0x3a Gfx6 "hainan" "oland";
    Gfx700 "gfx700" 0x22 Gfx7 "kaveri";
    Gfx701 "gfx701" 0x23 Gfx7 "hawaii";
    Gfx702 "gfx702" 0x24 Gfx7;
    Gfx703 "gfx703" 0x25 Gfx7 "kabini" "mullins";
    Gfx704 "gfx704" 0x26 Gfx7 "bonaire";
    Gfx705 "gfx705" 0x3b Gfx7;
    Gfx801 "gfx801" 0x28 Gfx8 "carrizo";
    Gfx802 "gfx802" 0x29 Gfx8 "iceland" "tonga";
    Gfx803 "gfx803" 0x2a Gfx8 "fiji" "polaris10" "polaris11" | "rx480" "rx570" "rx580";
    Gfx805 "gfx805" 0x3c Gfx8 "tongapro";
    Gfx810 "gfx810" 0x2b Gfx8 "stoney";
    Gfx900 "gfx900" 0x2c Gfx9 | "mi25" "vega10" "vega56" "vega64";
    Gfx902 "gfx902" 0x2d Gfx9 | "raven";
    Gfx904 "gfx904" 0x2e Gfx9 | "vega12";
    Gfx906 "gfx906" 0x2f Gfx9 | "mi50" "mi60" "radeonvii" "vega20";
    Gfx909 "gfx909" 0x31 Gfx9;
    Gfx90c "gfx90c" 0x32 Gfx9 | "renoir";
    Gfx9Generic "gfx9-generic" 0x51 Gfx9;
    Gfx908 "gfx908" 0x30 Gfx908 | "mi100" "arcturus";
    Gfx90a "gfx90a" 0x3f Gfx90a | "mi200" "mi210" "mi250" "mi250x" "aldebaran";
    Gfx942 "gfx942" 0x4c Gfx942 | "mi300" "mi300a" "mi300x" "mi308x" "mi325x";
    Gfx950 "gfx950" 0x4f Gfx950 | "mi350" "mi350x" "mi355x";
    // Also runs on gfx942, whose LDS_SIZE is the low bits of gfx950's.
    Gfx9_4Generic "gfx9-4-generic" 0x5f Gfx950;
    Gfx1010 "gfx1010" 0x33 Gfx10_1 | "navi10" "rx5700" "rx5700xt";
    Gfx1011 "gfx1011" 0x34 Gfx10_1 | "navi12";
    Gfx1012 "gfx1012" 0x35 Gfx10_1 | "navi14" "rx5500xt";
    Gfx1013 "gfx1013" 0x42 Gfx10_1;
    Gfx10_1Generic "gfx10-1-generic" 0x52 Gfx10_1;
    Gfx1030 "gfx1030" 0x36 Gfx10_3 | "navi21" "rx6800" "rx6800xt" "rx6900xt" "w6800";
    Gfx1031 "gfx1031" 0x37 Gfx10_3 | "navi22" "rx6700xt";
    Gfx1032 "gfx1032" 0x38 Gfx10_3 | "navi23" "rx6600" "rx6600xt";
    Gfx1033 "gfx1033" 0x39 Gfx10_3 | "vangogh";
    Gfx1034 "gfx1034" 0x3e Gfx10_3 | "navi24" "rx6500xt";
    Gfx1035 "gfx1035" 0x3d Gfx10_3 | "680m";
    Gfx1036 "gfx1036" 0x45 Gfx10_3;
    Gfx10_3Generic "gfx10-3-generic" 0x53 Gfx10_3;
    Gfx1100 "gfx1100" 0x41 Gfx11 | "navi31" "rx7900xt" "rx7900xtx" "rx7900gre" "w7900";
    Gfx1101 "gfx1101" 0x46 Gfx11 | "navi32" "rx7700xt" "rx7800xt";
    Gfx1102 "gfx1102" 0x47 Gfx11 | "navi33" "rx7600";
    Gfx1103 "gfx1103" 0x44 Gfx11 | "780m";
    Gfx1150 "gfx1150" 0x43 Gfx11 | "890m" "strixpoint";
    Gfx1151 "gfx1151" 0x4a Gfx11 | "8060s" "strixhalo";
    Gfx1152 "gfx1152" 0x55 Gfx11;
    Gfx1153 "gfx1153" 0x58 Gfx11;
    Gfx11Generic "gfx11-generic" 0x54 Gfx11;
    Gfx1200 "gfx1200" 0x48 Gfx12 | "navi44" "rx9060xt";
    Gfx1201 "gfx1201" 0x4e Gfx12 | "navi48" "rx9070" "rx9070xt" "r9700";
    Gfx12Generic "gfx12-generic" 0x59 Gfx12;
    Gfx1250 "gfx1250" 0x49 Gfx12_5;
    Gfx1251 "gfx1251" 0x5a Gfx12_5;
}
