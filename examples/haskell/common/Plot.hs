-- | Draws curves as SVG, for times from 0 to 1 and values from -1 to 1.
module Plot (Curve (..), Style (..), plot) where

import Text.Printf (printf)

-- | A line has its attributes, and the others their colour.
data Style = Line String | Dots String | Area String

data Curve = Curve
  { name :: String,
    style :: Style,
    points :: [(Double, Double)]
  }

-- | A whole document, with a title. Later curves lie over earlier ones.
plot :: String -> [Curve] -> String
plot title curves =
  unlines . concat $
    [ [ "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='480' viewBox='0 0 800 480'",
        "     font-family='sans-serif' font-size='15'>",
        "<rect width='800' height='480' fill='white'/>",
        label "middle" (0.5, 1.12) title,
        label "middle" (0.5, -1.24) "t",
        label "middle" (-0.075, -0.02) "u"
      ],
      concat [[grid [(t, -1), (t, 1)], label "middle" (t, -1.12) (tick t)] | t <- [0, 0.2 .. 1]],
      concat [[grid [(0, u), (1, u)], label "end" (-0.012, u - 0.02) (tick u)] | u <- levels],
      [draw (style curve) (points curve) | curve <- curves],
      concat (zipWith legend [0.86, 0.72 ..] curves),
      ["</svg>"]
    ]
  where
    levels = [-1, -0.5 .. 1]
    grid = draw (Line "stroke='#e4e4e4'")
    tick = printf "%.1f" :: Double -> String
    legend u curve =
      [draw (style curve) (sample (style curve) u), label "start" (0.895, u - 0.025) (name curve)]
    sample (Line _) u = [(0.82, u), (0.88, u)]
    sample (Dots _) u = [(0.85, u)]
    sample (Area _) u = [(0.82, u - 0.04), (0.88, u - 0.04), (0.88, u + 0.04), (0.82, u + 0.04)]

position :: (Double, Double) -> (Double, Double)
position (t, u) = (75 + 700 * t, 240 - 185 * u)

draw :: Style -> [(Double, Double)] -> String
draw (Line attributes) = printf "<polyline fill='none' %s points='%s'/>" attributes . corners
draw (Area colour) = printf "<polygon fill='%s' points='%s'/>" colour . corners
draw (Dots colour) =
  concatMap (uncurry (printf "<circle r='3' fill='%s' cx='%.1f' cy='%.1f'/>" colour) . position)

corners :: [(Double, Double)] -> String
corners = unwords . map (uncurry (printf "%.1f,%.1f") . position)

label :: String -> (Double, Double) -> String -> String
label anchor place = printf "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>" x y anchor
  where
    (x, y) = position place
