-- Generated from bindings/api; do not edit.

-- | The C functions as they are, for what "Tenon" does not offer. Those that may wait are
-- imported @safe@: they may call back, and must not hold up other threads. An op is @unsafe@, so
-- 'Tenon.openDevice' keeps it from computing: call 'tn_eval_overdue' as a long chain grows.
module Tenon.Raw (module Tenon.Raw, Kind (..), Role (..)) where

import Foreign (FunPtr, Int32, Int64, Ptr, Word32, Word64, Word8)
import Foreign.C (CSize (..), CString)
import Tenon.Enums (Kind (..), Role (..))

-- | A @tn_handle@. 'Tenon.withRaw' lends an object's.
type RawHandle = Word64

-- | DLPack's structure of this name.
data DLManagedTensorVersioned

-- | DLPack's older structure, which has no version.
data DLManagedTensor

-- | The number of a constant, such as 'Tenon.F32'.
constant :: Enum a => a -> Int32
constant = fromIntegral . fromEnum

-- | Tells the caller that the library has finished with something. Only blocking calls run it.
type DestroyCallback = Word64 -> IO ()

-- | One of a family's callbacks.
type Callback = Word64 -> RawHandle -> IO ()

-- * Lifetimes

foreign import ccall unsafe tn_version :: IO Word32

foreign import ccall safe tn_device_open :: CString -> IO RawHandle

foreign import ccall unsafe tn_scope_open :: RawHandle -> IO RawHandle

foreign import ccall unsafe tn_scope_cancel :: RawHandle -> IO RawHandle

foreign import ccall unsafe tn_keep :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_release :: RawHandle -> IO ()

foreign import ccall unsafe tn_release_later :: RawHandle -> IO ()

foreign import ccall safe tn_collect :: RawHandle -> IO RawHandle

foreign import ccall unsafe tn_kind_of :: RawHandle -> IO Int32

foreign import ccall unsafe tn_device_of :: RawHandle -> IO RawHandle

-- * Errors and text

foreign import ccall unsafe tn_error_new :: Int32 -> CString -> IO RawHandle

foreign import ccall unsafe tn_error_code :: RawHandle -> IO Int32

foreign import ccall unsafe tn_error_message :: RawHandle -> IO CString

foreign import ccall unsafe tn_text_copy :: RawHandle -> Ptr Word8 -> CSize -> IO CSize

-- * Settings and counters

foreign import ccall safe tn_cuda_device_count :: IO Int64

foreign import ccall unsafe tn_device_name :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_device_description :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_set_option :: RawHandle -> Int32 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_get_option :: RawHandle -> Int32 -> IO Int64

foreign import ccall unsafe tn_get_stat :: RawHandle -> Int32 -> IO Int64

foreign import ccall safe tn_clear_cache :: RawHandle -> Int32 -> IO RawHandle

foreign import ccall safe tn_set_cache_folder :: RawHandle -> CString -> IO RawHandle

foreign import ccall safe tn_trim :: RawHandle -> IO RawHandle

foreign import ccall safe tn_synchronize :: RawHandle -> IO RawHandle

-- * Tensors

foreign import ccall safe tn_from_host ::
  RawHandle -> Int32 -> Ptr Int64 -> CSize -> Ptr Word8 -> CSize -> IO RawHandle

foreign import ccall safe tn_to_host :: RawHandle -> Int32 -> Ptr Word8 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_scalar :: RawHandle -> Double -> IO RawHandle

foreign import ccall unsafe tn_scalar_int :: RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_rank :: RawHandle -> IO Int32

foreign import ccall unsafe tn_shape :: RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_dims :: RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_dtype_of :: RawHandle -> IO Int32

foreign import ccall unsafe tn_device_bytes :: RawHandle -> IO Int64

foreign import ccall unsafe tn_is_weak :: RawHandle -> IO Int32

foreign import ccall unsafe tn_is_constant :: RawHandle -> IO Int32

foreign import ccall safe tn_eval :: Ptr RawHandle -> CSize -> IO RawHandle

foreign import ccall unsafe tn_is_overdue :: RawHandle -> IO Int32

foreign import ccall safe tn_eval_overdue :: RawHandle -> IO RawHandle

foreign import ccall safe tn_copy_to :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_to_text :: RawHandle -> RawHandle -> Int64 -> Int64 -> IO RawHandle

-- * Variables and gradients

foreign import ccall safe tn_variable :: RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_is_trainable :: RawHandle -> IO Int32

foreign import ccall safe tn_read :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_assign :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_backward :: RawHandle -> IO RawHandle

foreign import ccall safe tn_grad :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_zero_grad :: Ptr RawHandle -> CSize -> IO RawHandle

foreign import ccall unsafe tn_watch :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_unwatch :: RawHandle -> IO RawHandle

foreign import ccall safe tn_gradients ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> IO RawHandle

foreign import ccall safe tn_vjp ::
  RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize ->
  Ptr RawHandle -> IO RawHandle

foreign import ccall safe tn_jvp ::
  RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize ->
  Ptr RawHandle -> IO RawHandle

foreign import ccall safe tn_jacobian :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_hessian :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_stop_gradient :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_detach :: RawHandle -> RawHandle -> IO RawHandle

-- * Updates and programs

foreign import ccall unsafe tn_updates_new :: RawHandle -> IO RawHandle

foreign import ccall unsafe tn_updates_add :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_apply :: RawHandle -> Ptr RawHandle -> CSize -> IO RawHandle

foreign import ccall unsafe tn_placeholder ::
  RawHandle -> Int32 -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall safe tn_compile ::
  RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize -> RawHandle -> IO RawHandle

foreign import ccall safe tn_program_load :: RawHandle -> CString -> IO RawHandle

foreign import ccall safe tn_program_load_memory :: RawHandle -> Ptr Word8 -> CSize -> IO RawHandle

foreign import ccall safe tn_program_save :: RawHandle -> CString -> IO RawHandle

foreign import ccall safe tn_program_weights :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_program_function :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_program_with_weights ::
  RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_program_input_count :: RawHandle -> IO Int64

foreign import ccall unsafe tn_program_output_count :: RawHandle -> IO Int64

foreign import ccall unsafe tn_program_input_name :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_program_output_name ::
  RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall safe tn_program_input :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall safe tn_program_output :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_program_input_dtype :: RawHandle -> Int64 -> IO Int32

foreign import ccall unsafe tn_program_output_dtype :: RawHandle -> Int64 -> IO Int32

foreign import ccall unsafe tn_program_metadata :: RawHandle -> RawHandle -> CString -> IO RawHandle

foreign import ccall unsafe tn_program_metadata_count :: RawHandle -> IO Int64

foreign import ccall unsafe tn_program_metadata_key ::
  RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall safe tn_run ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize -> IO RawHandle

foreign import ccall unsafe tn_program_rebind ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize -> IO RawHandle

-- * Symbolic sizes

foreign import ccall unsafe tn_symbol :: CString -> Ptr Int64 -> IO RawHandle

foreign import ccall unsafe tn_dim_add :: Int64 -> Int64 -> Ptr Int64 -> IO RawHandle

foreign import ccall unsafe tn_dim_sub :: Int64 -> Int64 -> Ptr Int64 -> IO RawHandle

foreign import ccall unsafe tn_dim_mul :: Int64 -> Int64 -> Ptr Int64 -> IO RawHandle

foreign import ccall unsafe tn_dim_floor_divide :: Int64 -> Int64 -> Ptr Int64 -> IO RawHandle

foreign import ccall unsafe tn_dim_min :: Int64 -> Int64 -> Ptr Int64 -> IO RawHandle

foreign import ccall unsafe tn_dim_max :: Int64 -> Int64 -> Ptr Int64 -> IO RawHandle

foreign import ccall unsafe tn_dim_value :: RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_dim_to_text :: RawHandle -> Int64 -> IO RawHandle

foreign import ccall safe tn_dynamic_truncate ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> IO RawHandle

-- * Functions, loops and branches

foreign import ccall safe tn_function_new ::
  RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_function_input_count :: RawHandle -> IO Int64

foreign import ccall unsafe tn_function_output_count :: RawHandle -> IO Int64

foreign import ccall safe tn_function_call ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> RawHandle -> Ptr RawHandle -> CSize ->
  IO RawHandle

foreign import ccall safe tn_recompute ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> RawHandle -> Ptr RawHandle -> CSize ->
  IO RawHandle

foreign import ccall safe tn_vmap ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize -> IO RawHandle

foreign import ccall safe tn_scan ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Int64 -> Int64 -> Int32 -> Ptr RawHandle ->
  CSize -> IO RawHandle

foreign import ccall safe tn_while_loop ::
  RawHandle -> RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> CSize ->
  IO RawHandle

foreign import ccall safe tn_cond ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle ->
  CSize -> IO RawHandle

-- * Stores and files

foreign import ccall unsafe tn_store_new :: RawHandle -> IO RawHandle

foreign import ccall safe tn_store_load :: RawHandle -> CString -> IO RawHandle

foreign import ccall safe tn_store_load_memory :: RawHandle -> Ptr Word8 -> CSize -> IO RawHandle

foreign import ccall safe tn_store_save :: RawHandle -> CString -> IO RawHandle

foreign import ccall safe tn_store_save_gguf :: RawHandle -> CString -> IO RawHandle

foreign import ccall unsafe tn_store_put :: RawHandle -> CString -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_store_put_variable ::
  RawHandle -> CString -> RawHandle -> IO RawHandle

foreign import ccall safe tn_store_get :: RawHandle -> RawHandle -> CString -> IO RawHandle

foreign import ccall unsafe tn_store_has :: RawHandle -> CString -> IO Int32

foreign import ccall unsafe tn_store_has_variable :: RawHandle -> CString -> IO Int32

foreign import ccall unsafe tn_store_count :: RawHandle -> IO Int64

foreign import ccall unsafe tn_store_name :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_store_merge :: RawHandle -> RawHandle -> CString -> IO RawHandle

foreign import ccall safe tn_store_restore :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_store_set_metadata :: RawHandle -> CString -> CString -> IO RawHandle

foreign import ccall unsafe tn_store_set_typed_metadata ::
  RawHandle -> CString -> CString -> CString -> IO RawHandle

foreign import ccall unsafe tn_store_metadata_type ::
  RawHandle -> RawHandle -> CString -> IO RawHandle

foreign import ccall unsafe tn_store_metadata :: RawHandle -> RawHandle -> CString -> IO RawHandle

foreign import ccall unsafe tn_store_metadata_count :: RawHandle -> IO Int64

foreign import ccall unsafe tn_store_metadata_key :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall safe tn_npy_load :: RawHandle -> CString -> IO RawHandle

foreign import ccall safe tn_npy_save :: RawHandle -> CString -> IO RawHandle

-- * Zero copy

foreign import ccall safe tn_wrap ::
  RawHandle -> Int32 -> Ptr Int64 -> CSize -> Ptr Word8 -> CSize -> Word64 ->
  FunPtr DestroyCallback -> IO RawHandle

foreign import ccall safe tn_map :: RawHandle -> IO RawHandle

foreign import ccall unsafe tn_mapping_data :: RawHandle -> IO (Ptr ())

foreign import ccall unsafe tn_mapping_bytes :: RawHandle -> IO Int64

foreign import ccall safe tn_to_dlpack ::
  RawHandle -> Ptr (Ptr DLManagedTensorVersioned) -> IO RawHandle

foreign import ccall safe tn_from_dlpack ::
  RawHandle -> Ptr DLManagedTensorVersioned -> IO RawHandle

foreign import ccall safe tn_to_dlpack_unversioned ::
  RawHandle -> Ptr (Ptr DLManagedTensor) -> IO RawHandle

foreign import ccall safe tn_from_dlpack_unversioned ::
  RawHandle -> Ptr DLManagedTensor -> IO RawHandle

-- * Custom ops

foreign import ccall safe tn_custom_new ::
  RawHandle -> CString -> Word64 -> FunPtr DestroyCallback -> IO RawHandle

foreign import ccall unsafe tn_custom_set :: RawHandle -> Int32 -> FunPtr Callback -> IO RawHandle

foreign import ccall unsafe tn_custom_set_ordered :: RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_custom_set_reentrant :: RawHandle -> Int32 -> IO RawHandle

foreign import ccall safe tn_custom_apply ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Ptr Word8 -> CSize -> Ptr RawHandle ->
  CSize -> IO RawHandle

foreign import ccall unsafe tn_call_role :: RawHandle -> IO Int32

foreign import ccall unsafe tn_call_occasion :: RawHandle -> IO Int32

foreign import ccall unsafe tn_call_input_count :: RawHandle -> IO Int64

foreign import ccall unsafe tn_call_output_count :: RawHandle -> IO Int64

foreign import ccall unsafe tn_call_input :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_call_output :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_call_payload :: RawHandle -> IO (Ptr ())

foreign import ccall unsafe tn_call_payload_bytes :: RawHandle -> IO Int64

foreign import ccall unsafe tn_call_set_output_type ::
  RawHandle -> Int64 -> Int32 -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_call_input_data :: RawHandle -> Int64 -> IO (Ptr ())

foreign import ccall unsafe tn_call_output_data :: RawHandle -> Int64 -> IO (Ptr ())

foreign import ccall safe tn_call_set_state ::
  RawHandle -> Word64 -> Int64 -> FunPtr DestroyCallback -> IO RawHandle

foreign import ccall unsafe tn_call_state :: RawHandle -> IO Word64

foreign import ccall unsafe tn_call_upstream :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_call_needs_gradient :: RawHandle -> Int64 -> IO Int32

foreign import ccall unsafe tn_call_set_gradient :: RawHandle -> Int64 -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_call_join :: RawHandle -> IO RawHandle

foreign import ccall unsafe tn_call_finish :: RawHandle -> CString -> IO ()

-- * Seeing what runs

foreign import ccall safe tn_explain :: RawHandle -> Ptr RawHandle -> CSize -> Int32 -> IO RawHandle

foreign import ccall safe tn_program_explain ::
  RawHandle -> RawHandle -> Ptr RawHandle -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_profile :: RawHandle -> RawHandle -> Int32 -> IO RawHandle

-- * Creation

foreign import ccall unsafe tn_zeros :: RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_ones :: RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_full ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_zeros_like :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_ones_like :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_full_like :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_arange ::
  RawHandle -> Int64 -> Int64 -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_arange_float ::
  RawHandle -> Double -> Double -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_linspace ::
  RawHandle -> Double -> Double -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_eye :: RawHandle -> Int64 -> Int64 -> Int32 -> IO RawHandle

-- * Random numbers

foreign import ccall unsafe tn_random_key :: RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_random_advance :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_random_next :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_random_split :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_random_fold_in :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_random_bits ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_random_uniform ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_random_normal ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_random_integers ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int64 -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_random_bernoulli ::
  RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_random_gamma ::
  RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_random_permutation :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_random_categorical ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> IO RawHandle

-- * Arithmetic

foreign import ccall unsafe tn_cast :: RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_add :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_sub :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_mul :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_div :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_floor_divide :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_remainder :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_fmod :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_pow :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_neg :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_abs :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_sign :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_copysign :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_square :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_reciprocal :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_maximum :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_minimum :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_clamp ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_lerp ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_floor :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_ceil :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_round :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_trunc :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_complex :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_real :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_imag :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_conj :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_angle :: RawHandle -> RawHandle -> IO RawHandle

-- * Comparisons and logic

foreign import ccall unsafe tn_eq :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_ne :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_lt :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_le :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_gt :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_ge :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_where ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_isnan :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_isinf :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_isfinite :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_signbit :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_logical_not :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_logical_and :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_logical_or :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_logical_xor :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_bitwise_not :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_bitwise_and :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_bitwise_or :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_bitwise_xor :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_bitwise_left_shift ::
  RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_bitwise_right_shift ::
  RawHandle -> RawHandle -> RawHandle -> IO RawHandle

-- * Special functions

foreign import ccall unsafe tn_lgamma :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_digamma :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_erfc :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_erfinv :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_i0 :: RawHandle -> RawHandle -> IO RawHandle

-- * Roots, exponentials and trigonometry

foreign import ccall unsafe tn_sqrt :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_rsqrt :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_hypot :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_exp :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_exp2 :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_expm1 :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_log :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_log2 :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_log10 :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_log1p :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_logaddexp :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_sin :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_cos :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_tan :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_asin :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_acos :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_atan :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_sinh :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_cosh :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_tanh :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_asinh :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_acosh :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_atanh :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_atan2 :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_erf :: RawHandle -> RawHandle -> IO RawHandle

-- * Views

foreign import ccall unsafe tn_reshape ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_flatten :: RawHandle -> RawHandle -> Int64 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_unflatten ::
  RawHandle -> RawHandle -> Int64 -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_squeeze ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_unsqueeze :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_permute ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_transpose :: RawHandle -> RawHandle -> Int64 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_move_axis :: RawHandle -> RawHandle -> Int64 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_broadcast_to ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_broadcast_in_dim ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_slice ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize ->
  IO RawHandle

foreign import ccall unsafe tn_slice_axis ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> Int64 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_narrow ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_select :: RawHandle -> RawHandle -> Int64 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_split ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int64 -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_reverse ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_extract_diag ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_shape_of :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

-- * Joining and padding

foreign import ccall unsafe tn_concatenate ::
  RawHandle -> Ptr RawHandle -> CSize -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_stack :: RawHandle -> Ptr RawHandle -> CSize -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_tile :: RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_repeat_interleave ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_roll ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_pad ::
  RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Ptr Int64 ->
  CSize -> IO RawHandle

foreign import ccall unsafe tn_pad_reflect ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_pad_edge ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_pad_to_match ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_tril :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_triu :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_embed_diag ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> IO RawHandle

-- * Indexing

foreign import ccall unsafe tn_index_select ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_index_add ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_embedding ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_take_along_axis ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_put_along_axis ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_one_hot :: RawHandle -> RawHandle -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_dynamic_slice ::
  RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_dynamic_update_slice ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_gather ::
  RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Ptr Int64 ->
  CSize -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Int64 -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_scatter ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize ->
  Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Int64 -> Int32 -> IO RawHandle

-- * Reductions

foreign import ccall unsafe tn_sum ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_sum_all :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_prod ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_prod_all :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_mean ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_mean_all :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_amax ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_amax_all :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_amin ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_amin_all :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_any ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_any_all :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_all ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_all_all :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_logsumexp ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_var ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_std ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_vector_norm ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_argmax :: RawHandle -> RawHandle -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_argmin :: RawHandle -> RawHandle -> Int64 -> Int32 -> IO RawHandle

-- * Scans and sorts

foreign import ccall unsafe tn_cumsum :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_cumprod :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_cummax ::
  RawHandle -> RawHandle -> Int64 -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_cummin ::
  RawHandle -> RawHandle -> Int64 -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_logcumsumexp :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_linear_recurrence ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_sort :: RawHandle -> RawHandle -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_argsort :: RawHandle -> RawHandle -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_top_k ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> Int32 -> Ptr RawHandle -> Ptr RawHandle ->
  IO RawHandle

foreign import ccall unsafe tn_median ::
  RawHandle -> RawHandle -> Int64 -> Int32 -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_quantile ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_searchsorted ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> IO RawHandle

-- * Selection by value

foreign import ccall safe tn_nonzero :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_masked_select :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall safe tn_unique ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> Ptr RawHandle -> Ptr RawHandle ->
  Ptr RawHandle -> IO RawHandle

-- * Contractions

foreign import ccall unsafe tn_matmul :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_integer_matmul ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_linear ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_dot_general ::
  RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Ptr Int64 ->
  CSize -> Ptr Int64 -> CSize -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_einsum ::
  RawHandle -> Ptr RawHandle -> CSize -> CString -> IO RawHandle

-- * Linear algebra

foreign import ccall unsafe tn_cholesky :: RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_cholesky_ex ::
  RawHandle -> RawHandle -> Int32 -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_cholesky_solve ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_solve_triangular ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_lu ::
  RawHandle -> RawHandle -> Ptr RawHandle -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_solve :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_solve_ex ::
  RawHandle -> RawHandle -> RawHandle -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_inv :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_inv_ex ::
  RawHandle -> RawHandle -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_det :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_slogdet ::
  RawHandle -> RawHandle -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_qr ::
  RawHandle -> RawHandle -> Int32 -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_lstsq ::
  RawHandle -> RawHandle -> RawHandle -> Double -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_pinv :: RawHandle -> RawHandle -> Double -> Double -> IO RawHandle

foreign import ccall unsafe tn_eigh ::
  RawHandle -> RawHandle -> Int32 -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_eigvalsh :: RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_eig ::
  RawHandle -> RawHandle -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_eigvals :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_svd ::
  RawHandle -> RawHandle -> Int32 -> Ptr RawHandle -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_svdvals :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_matrix_exp :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_matrix_norm ::
  RawHandle -> RawHandle -> Int32 -> Int32 -> IO RawHandle

-- * Activations

foreign import ccall unsafe tn_relu :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_relu6 :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_leaky_relu :: RawHandle -> RawHandle -> Double -> IO RawHandle

foreign import ccall unsafe tn_elu :: RawHandle -> RawHandle -> Double -> IO RawHandle

foreign import ccall unsafe tn_selu :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_celu :: RawHandle -> RawHandle -> Double -> IO RawHandle

foreign import ccall unsafe tn_gelu :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_gelu_tanh :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_sigmoid :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_log_sigmoid :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_silu :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_mish :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_softplus ::
  RawHandle -> RawHandle -> Double -> Double -> IO RawHandle

foreign import ccall unsafe tn_softsign :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_hardtanh ::
  RawHandle -> RawHandle -> Double -> Double -> IO RawHandle

foreign import ccall unsafe tn_hardsigmoid :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_hardswish :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_softmax :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_log_softmax :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

-- * Convolution

foreign import ccall unsafe tn_conv ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize ->
  Ptr Int64 -> CSize -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_conv_transpose ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize ->
  Ptr Int64 -> CSize -> Int64 -> Ptr Int64 -> CSize -> IO RawHandle

-- * Fourier transforms

foreign import ccall unsafe tn_fft ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_ifft ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_rfft ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_irfft ::
  RawHandle -> RawHandle -> Int64 -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_fftn ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_ifftn ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_rfftn ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_irfftn ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_fftshift ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_ifftshift ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_fftfreq :: RawHandle -> Int64 -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_rfftfreq :: RawHandle -> Int64 -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_stft ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> Int64 -> Int32 -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_istft ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> Int64 -> Int32 -> Int32 -> Int32 -> Int64 ->
  IO RawHandle

-- * Pooling and resizing

foreign import ccall unsafe tn_max_pool ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize ->
  Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_avg_pool ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize -> Ptr Int64 -> CSize ->
  Int32 -> Int32 -> Int64 -> IO RawHandle

foreign import ccall unsafe tn_adaptive_max_pool ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_adaptive_avg_pool ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_resize_nearest ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_resize_linear ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_resize_cubic ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Int32 -> Int32 -> IO RawHandle

-- * Windows and filter banks

foreign import ccall unsafe tn_hann_window :: RawHandle -> Int64 -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_hamming_window ::
  RawHandle -> Int64 -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_blackman_window ::
  RawHandle -> Int64 -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_bartlett_window ::
  RawHandle -> Int64 -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_kaiser_window ::
  RawHandle -> Int64 -> Int32 -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_mel_filters ::
  RawHandle -> Int64 -> Int64 -> Double -> Double -> Double -> Int32 -> Int32 -> Int32 ->
  IO RawHandle

-- * Sampling and detection

foreign import ccall unsafe tn_grid_sample ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> Int32 -> Int32 -> IO RawHandle

foreign import ccall safe tn_roi_align ::
  RawHandle -> RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Int64 -> Int32 ->
  IO RawHandle

foreign import ccall safe tn_nms ::
  RawHandle -> RawHandle -> RawHandle -> Double -> Int64 -> IO RawHandle

-- * Norms

foreign import ccall unsafe tn_layer_norm ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int64 -> Double -> IO RawHandle

foreign import ccall unsafe tn_rms_norm ::
  RawHandle -> RawHandle -> RawHandle -> Int64 -> Double -> IO RawHandle

foreign import ccall unsafe tn_normalize ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Double -> IO RawHandle

-- * Layers

foreign import ccall unsafe tn_batch_norm ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> Double ->
  IO RawHandle

foreign import ccall safe tn_batch_norm_train ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle ->
  Double -> Double -> IO RawHandle

foreign import ccall unsafe tn_group_norm ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int64 -> Double -> IO RawHandle

foreign import ccall unsafe tn_dropout ::
  RawHandle -> RawHandle -> RawHandle -> Double -> Ptr Int64 -> CSize -> IO RawHandle

foreign import ccall unsafe tn_rotary_angles ::
  RawHandle -> RawHandle -> Int64 -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_rotary_embedding ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> IO RawHandle

-- * Attention

foreign import ccall unsafe tn_attention ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle ->
  Int32 -> Double -> Double -> IO RawHandle

-- * Initialisers

foreign import ccall unsafe tn_kaiming_uniform ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_kaiming_normal ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Int32 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_xavier_uniform ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_xavier_normal ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_truncated_normal ::
  RawHandle -> RawHandle -> Ptr Int64 -> CSize -> Double -> Double -> Int32 -> IO RawHandle

-- * Losses

foreign import ccall unsafe tn_cross_entropy ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int64 -> Int32 -> Double -> IO RawHandle

foreign import ccall unsafe tn_linear_cross_entropy ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int64 -> Int32 ->
  Double -> IO RawHandle

foreign import ccall unsafe tn_nll_loss ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int64 -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_mse_loss ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_l1_loss ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_smooth_l1_loss ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> Double -> IO RawHandle

foreign import ccall unsafe tn_huber_loss ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> Double -> IO RawHandle

foreign import ccall unsafe tn_binary_cross_entropy ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_binary_cross_entropy_with_logits ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_kl_div ::
  RawHandle -> RawHandle -> RawHandle -> Int32 -> Int32 -> IO RawHandle

-- * Recurrent layers

foreign import ccall unsafe tn_lstm ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle ->
  RawHandle -> RawHandle -> Int32 -> Ptr RawHandle -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_gru ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle ->
  RawHandle -> Int32 -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

foreign import ccall unsafe tn_rnn ::
  RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle -> RawHandle ->
  RawHandle -> Int32 -> Int32 -> Ptr RawHandle -> Ptr RawHandle -> IO RawHandle

-- * Optimizers

foreign import ccall safe tn_sgd ::
  RawHandle -> Ptr RawHandle -> CSize -> RawHandle -> Double -> Double -> Double -> Int32 ->
  IO RawHandle

foreign import ccall safe tn_adam ::
  RawHandle -> Ptr RawHandle -> CSize -> RawHandle -> Double -> Double -> Double -> Double ->
  Int32 -> Int32 -> IO RawHandle

foreign import ccall safe tn_adamw ::
  RawHandle -> Ptr RawHandle -> CSize -> RawHandle -> Double -> Double -> Double -> Double ->
  IO RawHandle

foreign import ccall safe tn_rmsprop ::
  RawHandle -> Ptr RawHandle -> CSize -> RawHandle -> Double -> Double -> Double -> Double ->
  Int32 -> IO RawHandle

foreign import ccall safe tn_optimizer_step ::
  RawHandle -> Ptr RawHandle -> CSize -> RawHandle -> IO RawHandle

foreign import ccall safe tn_minimize :: RawHandle -> RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_optimizer_state :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_global_norm ::
  RawHandle -> Ptr RawHandle -> CSize -> Double -> IO RawHandle

foreign import ccall unsafe tn_clip_by_global_norm ::
  RawHandle -> Ptr RawHandle -> CSize -> Double -> Double -> Ptr RawHandle -> IO RawHandle

-- * Quantised weights

foreign import ccall safe tn_quantize :: RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall unsafe tn_dequantize :: RawHandle -> RawHandle -> IO RawHandle

foreign import ccall unsafe tn_block_format_of :: RawHandle -> IO Int32
