module embed-service

go 1.19

require (
	example.com/tenon v0.0.0
	golang.org/x/text v0.14.0
)

replace example.com/tenon => ../../../bindings/go

// Debian's golang-golang-x-text-dev. Elsewhere, drop this line and run `go mod tidy`.
replace golang.org/x/text => /usr/share/gocode/src/golang.org/x/text
