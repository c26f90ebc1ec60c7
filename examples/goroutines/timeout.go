// The worker's answer may come after the client has given up.
go client { select { case x = <-answer: case <-timer: } }
go worker { answer <- 42 }
go clock { close(timer) }
