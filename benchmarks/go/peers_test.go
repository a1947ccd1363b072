// The Go side of the benchmarks. Each function has the name of a Java class, and its unit of work.
package peers

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"testing"
	"time"
)

const capacity = 64

var token = new(int)

func BenchmarkPingPong(b *testing.B) {
	ping, pong := make(chan *int), make(chan *int)
	go func() {
		for ball := range ping {
			pong <- ball
		}
	}()
	for range b.N {
		ping <- token
		<-pong
	}
	close(ping)
}

func produce(channel chan<- *int, count int) {
	for range count {
		channel <- token
	}
}

func pipe(pairs, each int) {
	channel := make(chan *int, capacity)
	var all sync.WaitGroup
	for range pairs {
		all.Go(func() { produce(channel, each) })
		all.Go(func() {
			for range each {
				<-channel
			}
		})
	}
	all.Wait()
}

func BenchmarkOneToOne(b *testing.B) { pipe(1, b.N) }

func BenchmarkFourToFour(b *testing.B) { pipe(4, b.N/4) }

func BenchmarkSelectOfFour(b *testing.B) {
	var sources [4]chan *int
	for i := range sources {
		sources[i] = make(chan *int, capacity)
		go produce(sources[i], b.N/4)
	}
	for range b.N / 4 * 4 {
		select {
		case <-sources[0]:
		case <-sources[1]:
		case <-sources[2]:
		case <-sources[3]:
		}
	}
}

func skynet(first, size int) int {
	if size == 1 {
		return first
	}
	var sums [10]int
	var children sync.WaitGroup
	children.Add(len(sums))
	for i := range sums {
		go func() {
			sums[i] = skynet(first+i*size/10, size/10)
			children.Done()
		}()
	}
	children.Wait()
	total := 0
	for _, sum := range sums {
		total += sum
	}
	return total
}

func BenchmarkSkynet(b *testing.B) {
	for b.Loop() {
		if sum := skynet(0, 1_000_000); sum != 499_999_500_000 {
			b.Fatal("wrong sum", sum)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/1_111_111, "ns/op")
}

func inUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// Go keeps the descriptors of goroutines that ended, so after other benchmarks this understates its cost.
func BenchmarkParkedTasks(b *testing.B) {
	const tasks = 1_000_000
	for b.Loop() {
		channel := make(chan *int)
		var started, ended sync.WaitGroup
		before := inUse()
		started.Add(tasks)
		for range tasks {
			ended.Go(func() {
				started.Done()
				<-channel
			})
		}
		started.Wait()
		b.ReportMetric((inUse()-before)/tasks, "retainedBytes")
		close(channel)
		ended.Wait()
	}
}

func BenchmarkContendedMutex(b *testing.B) {
	var mutex sync.Mutex
	var all sync.WaitGroup
	count := 0
	for range 8 {
		all.Go(func() {
			for range b.N / 8 {
				mutex.Lock()
				count++
				mutex.Unlock()
			}
		})
	}
	all.Wait()
	if count != b.N/8*8 {
		b.Fatal("wrong count", count)
	}
}

func BenchmarkTimeouts(b *testing.B) {
	for b.Loop() {
		_, cancel := context.WithTimeout(context.Background(), time.Minute)
		cancel()
	}
}

func BenchmarkStackfulElements(b *testing.B) {
	next, stop := iter.Pull(func(yield func(*int) bool) {
		for yield(token) {
		}
	})
	defer stop()
	for range b.N {
		next()
	}
}
