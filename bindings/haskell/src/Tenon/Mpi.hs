-- Generated from bindings/api; do not edit.
{-# LANGUAGE MonoLocalBinds #-}
{-# LANGUAGE NoImplicitPrelude #-}

-- | MPI.
--
-- The optional library libtenon-mpi, for training on several machines. Its collectives are
-- ordered ops: every rank records the same ones in the same order, and each runs at the device's
-- next evaluation, or at every run of its program. Their gradients are those of the sum of all
-- the ranks' losses. A failure on one rank, or an error given to a collective, fails that step on
-- all.
module Tenon.Mpi
  ( Combiner (..),
    init,
    finalize,
    rank,
    size,
    allReduce,
    allReduceWith,
    broadcast,
    broadcastWith,
    allGather,
    allGatherWith,
    reduceScatter,
    reduceScatterWith,
    averageGradients,
    broadcastStore,
    broadcastStoreWith,
  )
where

import Control.DeepSeq (NFData (..), rwhnf)
import Foreign.C (CSize (..))
import qualified Tenon.Internal.Call as C
import Tenon.Internal.Vocabulary
import Prelude (Bounded, Enum, Eq, Ord, Show)

-- | How the ranks' elements become one.
data Combiner
  = -- | Of any type but bool.
    Sum
  | -- | Of floats and complex numbers.
    Mean
  | -- | Of any type that is not complex. NaN wins.
    Max
  | -- | Of any type that is not complex. NaN wins.
    Min
  deriving (Eq, Ord, Show, Enum, Bounded)

instance NFData Combiner where rnf = rwhnf

foreign import ccall safe tn_mpi_init :: IO RawHandle

foreign import ccall safe tn_mpi_finalize :: IO RawHandle

foreign import ccall unsafe tn_mpi_rank :: IO Int64

foreign import ccall unsafe tn_mpi_size :: IO Int64

foreign import ccall safe tn_mpi_all_reduce :: RawHandle -> RawHandle -> Int32 -> IO RawHandle

foreign import ccall safe tn_mpi_broadcast :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall safe tn_mpi_all_gather :: RawHandle -> RawHandle -> Int64 -> IO RawHandle

foreign import ccall safe tn_mpi_reduce_scatter ::
  RawHandle -> RawHandle -> Int64 -> Int32 -> IO RawHandle

foreign import ccall safe tn_mpi_average_gradients ::
  RawHandle -> Ptr RawHandle -> CSize -> Ptr RawHandle -> IO RawHandle

foreign import ccall safe tn_mpi_broadcast_store :: RawHandle -> Int64 -> IO RawHandle

-- | Starts MPI, or joins a host that already has. Calling it again does nothing.
--
-- > init
init :: IO ()
init = C.status $ C.call tn_mpi_init

-- | Runs the collectives that still wait, and waits for every rank to do the same. It ends MPI
-- unless the host started that.
--
-- > finalize
finalize :: IO ()
finalize = C.status $ C.call tn_mpi_finalize

-- | The number of this process among the ranks, from 0. It fails until MPI has been joined.
--
-- > rank
rank :: IO Int
rank = C.integer "rank" (Nothing :: Maybe Handle) $ C.call tn_mpi_rank

-- | How many ranks there are. It fails until MPI has been joined.
--
-- > size
size :: IO Int
size = C.integer "size" (Nothing :: Maybe Handle) $ C.call tn_mpi_size

-- | Combines every rank's @x@, element by element. All ranks get the same bits.
--
-- > allReduce x
allReduce :: Tensor -> IO Tensor
allReduce = allReduceWith Sum

-- | @allReduce@ is this with @combiner = Sum@.
--
-- > allReduceWith combiner x
allReduceWith :: Combiner -> Tensor -> IO Tensor
allReduceWith combiner x =
  C.recorded . C.reading $ C.unowned tn_mpi_all_reduce # x # C.constant combiner

-- | The @x@ of the rank @root@. The others give one of the same type and shape.
--
-- > broadcast x
broadcast :: Tensor -> IO Tensor
broadcast = broadcastWith 0

-- | @broadcast@ is this with @root = 0@.
--
-- > broadcastWith root x
broadcastWith :: Int -> Tensor -> IO Tensor
broadcastWith root x = C.recorded . C.reading $ C.unowned tn_mpi_broadcast # x # root

-- | Concatenates every rank's @x@ along @axis@, in the order of the ranks.
--
-- > allGather x
allGather :: Tensor -> IO Tensor
allGather = allGatherWith 0

-- | @allGather@ is this with @axis = 0@.
--
-- > allGatherWith axis x
allGatherWith :: Int -> Tensor -> IO Tensor
allGatherWith axis x = C.recorded . C.reading $ C.unowned tn_mpi_all_gather # x # axis

-- | Combines every rank's @x@, and gives each rank its own equal part along @axis@.
--
-- > reduceScatter x
reduceScatter :: Tensor -> IO Tensor
reduceScatter = reduceScatterWith 0 Sum

-- | @reduceScatter@ is this with @axis = 0@ and @combiner = Sum@.
--
-- > reduceScatterWith axis combiner x
reduceScatterWith :: Int -> Combiner -> Tensor -> IO Tensor
reduceScatterWith axis combiner x =
  C.recorded . C.reading $ C.unowned tn_mpi_reduce_scatter # x # axis # C.constant combiner

-- | The mean of each gradient over the ranks, as one collective that sends a few large buckets.
--
-- > averageGradients gradients
averageGradients :: [Tensor] -> IO [Tensor]
averageGradients gradients =
  C.handles (C.length gradients) $ \place -> C.reading $ C.unowned tn_mpi_average_gradients
    ## gradients # place 0

-- | Gives a store the tensors and metadata that it has on the rank @root@, at once. Its variables
-- are assigned, as by a restore. If that fails on any rank, it fails on all.
--
-- > broadcastStore store
broadcastStore :: Store -> IO ()
broadcastStore = broadcastStoreWith 0

-- | @broadcastStore@ is this with @root = 0@.
--
-- > broadcastStoreWith root store
broadcastStoreWith :: Int -> Store -> IO ()
broadcastStoreWith root store = C.status . C.updating $ C.call tn_mpi_broadcast_store # store # root
