package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// progressBar shows the steps of training. Off a terminal, only its final state is printed.
type progressBar struct {
	done, steps int
	lossSum     float64
	started     time.Time
	onTerminal  bool
}

func newProgressBar(steps int) *progressBar {
	output, err := os.Stdout.Stat()
	return &progressBar{steps: steps, started: time.Now(), onTerminal: err == nil && output.Mode()&os.ModeCharDevice != 0}
}

// add counts a step with this loss. The last one ends the line.
func (p *progressBar) add(loss float64) {
	const width = 30
	p.done++
	p.lossSum += loss
	if p.onTerminal {
		fmt.Print("\r")
	} else if p.done < p.steps {
		return
	}
	filled, done := width*p.done/p.steps, float64(p.done)
	fmt.Printf("step %d/%d [%s%s] loss %.4f %5.2f s a step", p.done, p.steps, strings.Repeat("#", filled),
		strings.Repeat(".", width-filled), p.lossSum/done, time.Since(p.started).Seconds()/done)
	if p.done == p.steps {
		fmt.Println()
	}
}
