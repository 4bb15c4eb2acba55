module podium

go 1.26
