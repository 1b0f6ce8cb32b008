//! Wider vector instructions for an ordinary loop.

/// Compiles a function twice. One copy is for AVX2, which takes four numbers at a time and not two,
/// but which older processors lack. It runs if the first argument is a long enough list to be worth
/// it. The two copies give the same bits. Only what is inlined into the function is copied.
#[macro_export]
macro_rules! also_for_avx2 {
    ($(#[$about:meta])* $who:vis fn $name:ident($list:ident: $kind:ty $(, $more:ident: $kinds:ty)* $(,)?) $(-> $result:ty)? $body:block) => {
        $(#[$about])*
        #[inline]
        $who fn $name($list: $kind $(, $more: $kinds)*) $(-> $result)? {
            #[cfg(target_arch = "x86_64")]
            if $list.len() >= 4 && is_x86_feature_detected!("avx2") {
                #[target_feature(enable = "avx2")]
                fn avx2($list: $kind $(, $more: $kinds)*) $(-> $result)? $body
                // SAFETY: the processor has just said that it has these instructions.
                return unsafe { avx2($list $(, $more)*) };
            }
            $body
        }
    };
}
