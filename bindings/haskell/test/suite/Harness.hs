{-# LANGUAGE ScopedTypeVariables #-}

-- | A small test runner, so that the package needs nothing from Hackage.
module Harness (Test, test, runTests, expect, (===), near, throws, floats, doubles) where

import Control.Exception
import Control.Monad (unless)
import Data.List (isInfixOf)
import GHC.Stack (HasCallStack)
import System.Environment (getArgs)
import System.Exit (exitFailure)
import System.IO (hFlush, stdout)
import Tenon (Code, Device, TenonError (..), Tensor)
import qualified Tenon as T

data Test = Test String (Device -> IO ())

-- | A behaviour, checked on a device of its own.
test :: String -> (Device -> IO ()) -> Test
test = Test

runTests :: [Test] -> IO ()
runTests tests = do
  wanted <- getArgs
  outcomes <- sequence [run name body | Test name body <- tests, chosen wanted name]
  let count outcome = show (length (filter (== outcome) outcomes))
  putStrLn (count True ++ " passed, " ++ count False ++ " failed")
  unless (and outcomes) exitFailure
  where
    chosen wanted name = null wanted || any (`isInfixOf` name) wanted
    run name body =
      (True <$ T.withDevice "cpu" body) `catch` \(failure :: SomeException) ->
        False <$ (putStrLn ("FAILED: " ++ name ++ "\n" ++ show failure) >> hFlush stdout)

expect :: HasCallStack => String -> Bool -> IO ()
expect complaint holds = unless holds (error complaint)

infix 1 ===, `near`

(===) :: (HasCallStack, Eq a, Show a) => a -> a -> IO ()
found === wanted = expect ("found " ++ show found ++ ", wanted " ++ show wanted) (found == wanted)

-- | The elements agree within 1e-4.
near :: HasCallStack => Tensor -> [Double] -> IO ()
near x wanted = unless agree (found === wanted)
  where
    found = T.toList x
    agree = length found == length wanted && and (zipWith (\a b -> abs (a - b) < 1e-4) found wanted)

-- | The action throws an error with this code, whose message has this text.
throws :: HasCallStack => Code -> String -> IO a -> IO ()
throws code text action = do
  outcome <- try (action >>= evaluate)
  case outcome of
    Right _ -> error "nothing was thrown"
    Left (TenonError found message) ->
      expect (show (found, message)) (found == code && text `isInfixOf` message)

floats :: Device -> [Int] -> [Float] -> Tensor
floats = T.fromList

doubles :: Device -> [Int] -> [Double] -> Tensor
doubles = T.fromList
