"""The files that list the Haskell package's modules."""

from ..model import Api
from .functions import companion_name
from .syntax import HEADING

SOURCES = "bindings/haskell/src"
CABAL_FILE = "bindings/haskell/tenon.cabal"

_CABAL = """\
cabal-version: 2.4
{heading}
-- Its template is in bindings/generator/haskell/package.py.

name:               tenon
version:            {version}
synopsis:           Tensors, automatic differentiation and fused kernels
description:        Pure tensors over the Tenon library, with shapes in their types if you like.
category:           Machine Learning
license:            MIT
license-file:       LICENSE
tested-with:        GHC ==9.0.2
extra-source-files: README.md
{flags}
common settings
  default-language: Haskell2010
  ghc-options:      -Wall
  build-depends:
    , base     >=4.15 && <5
    , deepseq  >=1.4  && <2
    , vector   >=0.12 && <1

library
  import:            settings
  hs-source-dirs:    src
  pkgconfig-depends: tenon >={version}
  build-depends:     bytestring >=0.10 && <1
  exposed-modules:
    Tenon
    Tenon.Custom
    Tenon.F64
    Tenon.Operators
    Tenon.Raw
    Tenon.Typed
  other-modules:
    Tenon.Choices
    Tenon.Control
    Tenon.Enums
    Tenon.Functions
    {families}
    Tenon.Grad
    Tenon.Handles
    Tenon.Host
    Tenon.Internal.Argument
    Tenon.Internal.Call
    Tenon.Internal.Collector
    Tenon.Internal.Device
    Tenon.Internal.Dim
    Tenon.Internal.Error
    Tenon.Internal.Handle
    Tenon.Internal.Nesting
    Tenon.Internal.Size
    Tenon.Internal.Tensor
    Tenon.Internal.Trace
    Tenon.Internal.Vocabulary
    Tenon.Interrupt
    Tenon.Jit
    Tenon.Ports
    Tenon.Program
    Tenon.Structure
    Tenon.Typed.Shape
{conditionals}
-- The tests, built once for both runtimes.
library suite
  import:          settings
  hs-source-dirs:  test/suite
  build-depends:   bytestring, directory, tenon
  exposed-modules: Suite
  other-modules:
    Harness
    Test.Control
    Test.Custom
    Test.Dims
    Test.Gradients
    Test.IllTyped
    Test.Jit
    Test.Lifetimes
    Test.Models
    Test.Tensors
    Test.Threads
    Test.Training
    Test.Typed

test-suite plain
  import:           settings
  type:             exitcode-stdio-1.0
  main-is:          test/Main.hs
  build-depends:    suite

test-suite threaded
  import:           settings
  type:             exitcode-stdio-1.0
  main-is:          test/Main.hs
  build-depends:    suite
  ghc-options:      -threaded "-with-rtsopts=-N2 -qg"

-- For mpirun to start.
test-suite ranks
  import:           settings
  type:             exitcode-stdio-1.0
  main-is:          test/Ranks.hs
  build-depends:    tenon
  if !flag(mpi)
    buildable: False
"""

_FLAG = """
flag {name}
  description: Build {module}, which needs libtenon-{name}
  default:     False
  manual:      True
"""

_CONDITIONAL = """
  if flag({name})
    exposed-modules:   {module}
    pkgconfig-depends: tenon-{name} >={version}
"""

_INDEX = """\
{heading}

-- | Every function that comes from the library's description.
module Tenon.Functions
  ( {exports},
  )
where

{imports}
"""


def path_of(module: str) -> str:
    """Where a module's source is."""
    return f"{SOURCES}/{module.replace('.', '/')}.hs"


def cabal(api: Api, families: list[str]) -> str:
    """The package's description."""
    version = ".".join(map(str, api.version))

    def for_each_companion(template: str) -> str:
        return "".join(
            template.format(name=each.name, module=companion_name(each), version=version)
            for each in api.companions
        )

    return _CABAL.format(
        heading=HEADING,
        version=version,
        flags=for_each_companion(_FLAG),
        families="\n    ".join(sorted(families)),
        conditionals=for_each_companion(_CONDITIONAL),
    )


def index(families: list[str]) -> str:
    """The module Tenon.Functions."""
    return _INDEX.format(
        heading=HEADING,
        exports=",\n    ".join(f"module {each}" for each in families),
        imports="\n".join(f"import {each}" for each in sorted(families)),
    )
