module fashion

go 1.19

require example.com/tenon v0.0.0

replace example.com/tenon => ../../bindings/go
