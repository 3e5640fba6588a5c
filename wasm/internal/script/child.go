//go:build !js

package script

import (
	"encoding/json"
	"log"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	childMark = "SIYUAN_COPILOT_SANDBOX"
	// memoryMB is above the browser's limit, since the same data takes more room in goja.
	memoryMB = 256
)

// Any program that links this package, a test included, becomes the sandbox when started with the mark.
func init() {
	if os.Getenv(childMark) != "" {
		serveParent()
	}
}

// serveParent never returns.
func serveParent() {
	debug.SetMaxStack(memoryMB << 20 / 4)
	go watchMemory()
	orders := make(chan Order)
	go readOrders(orders)

	replies := json.NewEncoder(os.Stdout)
	send := func(message Message) {
		if err := replies.Encode(message); err != nil {
			log.Fatal(err)
		}
	}
	machine := newMachine(func(line string) { send(Message{Log: line}) })
	for order := range orders {
		send(Message{Report: new(machine.obey(order))})
	}
}

// readOrders ends the process when the parent is gone, so that no endless loop outlives it.
func readOrders(orders chan<- Order) {
	for input := json.NewDecoder(os.Stdin); ; {
		var order Order
		if input.Decode(&order) != nil {
			os.Exit(0)
		}
		orders <- order
	}
}

func watchMemory() {
	// The collector works harder well below the limit, so that garbage does not count against it.
	debug.SetMemoryLimit(memoryMB << 20 * 3 / 4)
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > memoryMB<<20 {
			log.Fatal("out of memory")
		}
	}
}
