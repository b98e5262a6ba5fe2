module example.com/tenon

go 1.19
