// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// PlanFormat is how a plan is written.
type PlanFormat int32

const (
	// Each step, with the slots that it reads and writes.
	PlanFormatText PlanFormat = C.TN_PLAN_FORMAT_TEXT
	// A Graphviz graph of the steps.
	PlanFormatDot PlanFormat = C.TN_PLAN_FORMAT_DOT
)

var planFormatNames = []string{
	"text",
	"dot",
}

func (p PlanFormat) String() string {
	return constantName("PlanFormat", int(p), planFormatNames)
}

// ProfileFormat is how a profile is written.
type ProfileFormat int32

const (
	// A line for each kind of kernel, slowest first.
	ProfileFormatTable ProfileFormat = C.TN_PROFILE_FORMAT_TABLE
	// JSON, with an event for each launch.
	ProfileFormatChromeTrace ProfileFormat = C.TN_PROFILE_FORMAT_CHROME_TRACE
)

var profileFormatNames = []string{
	"table",
	"chrome_trace",
}

func (p ProfileFormat) String() string {
	return constantName("ProfileFormat", int(p), profileFormatNames)
}

// Explain returns the plan that computes these tensors from what is already computed. It runs
// nothing.
//
// ExplainWith overrides format = PlanFormatText.
func Explain(tensors ...*Tensor) (string, error) {
	return ExplainWith(tensors, PlanFormatText)
}

// ExplainWith is Explain without its defaults.
func ExplainWith(tensors []*Tensor, format PlanFormat) (string, error) {
	c := begin(list(tensors))
	defer c.end()
	c.computes = true
	return c.checkedText(C.tn_explain(c.owner(), handles(tensors), C.size_t(len(tensors)),
		C.tn_plan_format(format)))
}

// Explain returns the plan that a program runs for inputs of these shapes.
//
// ExplainWith overrides format = PlanFormatText.
func (p *Program) Explain(inputs ...*Tensor) (string, error) {
	return p.ExplainWith(inputs, PlanFormatText)
}

// ExplainWith is Explain without its defaults.
func (p *Program) ExplainWith(inputs []*Tensor, format PlanFormat) (string, error) {
	c := begin(p, list(inputs))
	defer c.end()
	c.computes = true
	return c.checkedText(C.tn_program_explain(c.owner(), c.pass(p), handles(inputs),
		C.size_t(len(inputs)), C.tn_plan_format(format)))
}

// Profile returns the time that each kernel has taken since the profile option was last turned on.
//
// ProfileWith overrides format = ProfileFormatTable.
func (d *Device) Profile() (string, error) {
	return d.ProfileWith(ProfileFormatTable)
}

// ProfileWith is Profile without its defaults.
func (d *Device) ProfileWith(format ProfileFormat) (string, error) {
	c := begin(d)
	defer c.end()
	return c.checkedText(C.tn_profile(c.owner(), c.pass(d), C.tn_profile_format(format)))
}
