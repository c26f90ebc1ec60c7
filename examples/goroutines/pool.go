// Ten goroutines: four producers, four workers, a collector that checks the sum, and one that closes the channel.
go p1 { jobs <- 1; sent <- 0 }
go p2 { jobs <- 2; sent <- 0 }
go p3 { jobs <- 3; sent <- 0 }
go p4 { jobs <- 4; sent <- 0 }
go closer { <-sent; <-sent; <-sent; <-sent; close(jobs) }
go w1 { job = <-jobs; results <- job + job }
go w2 { job = <-jobs; results <- job + job }
go w3 { job = <-jobs; results <- job + job }
go w4 { job = <-jobs; results <- job + job }
go collector {
    a = <-results
    b = <-results
    c = <-results
    d = <-results
    assert a + b + c + d == 20
}
