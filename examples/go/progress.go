package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

const (
	barWidth     = 30
	betweenDraws = 50 * time.Millisecond
)

// progress is a bar for one epoch. Off a terminal, only its final state is printed, as a plain line.
type progress struct {
	title              string
	imagesDone, images int
	lossSum            float64
	started, drawn     time.Time
	onTerminal         bool
}

func startProgress(epoch, epochs, images int) *progress {
	output, err := os.Stdout.Stat()
	return &progress{
		title:      fmt.Sprintf("epoch %d/%d", epoch, epochs),
		images:     images,
		started:    time.Now(),
		onTerminal: err == nil && output.Mode()&os.ModeCharDevice != 0,
	}
}

// add counts a batch with this mean loss. The epoch's last batch ends the line.
func (p *progress) add(images int, loss float64) {
	p.imagesDone += images
	p.lossSum += loss * float64(images)
	finished := p.imagesDone == p.images
	if !finished && (!p.onTerminal || time.Since(p.drawn) < betweenDraws) {
		return
	}
	p.drawn = time.Now()

	if p.onTerminal {
		fmt.Print("\r")
	}
	filled, done := barWidth*p.imagesDone/p.images, float64(p.imagesDone)
	fmt.Printf("%s [%s%s] loss %.4f %7.0f images/s", p.title, strings.Repeat("#", filled),
		strings.Repeat(".", barWidth-filled), p.lossSum/done, done/time.Since(p.started).Seconds())
	if finished {
		fmt.Println()
	}
}
