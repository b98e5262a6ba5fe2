module Main (main) where

import Suite (main)
