-- | A progress bar that is redrawn in place on a terminal, and is one plain line elsewhere.
module Progress (withProgress) where

import Control.Monad (when)
import Data.IORef
import GHC.Clock (getMonotonicTime)
import System.IO

-- | Lends a way to report, out of a total, how much is done. The remark is a function of the
-- seconds that have passed, and is worked out only if it is drawn.
withProgress :: String -> Int -> ((Int -> (Double -> String) -> IO ()) -> IO a) -> IO a
withProgress label total use = do
  onTerminal <- hIsTerminalDevice stdout
  started <- getMonotonicTime
  drawn <- newIORef 0
  use $ \done remark -> do
    now <- getMonotonicTime
    due <- (< now - 0.05) <$> readIORef drawn
    when (done == total || onTerminal && due) $ do
      writeIORef drawn now
      let bar = take width (replicate (width * done `div` total) '#' ++ repeat '.')
      putStr (['\r' | onTerminal] ++ label ++ " [" ++ bar ++ "] " ++ remark (now - started))
      when (done == total) (putStrLn "")
      hFlush stdout
  where
    width = 30
