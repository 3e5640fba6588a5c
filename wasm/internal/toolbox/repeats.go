package toolbox

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

// repeat is what a retry does with a write that an earlier attempt made and that still stands.
type repeat int

const (
	// repeatAgain is for a write that sets something, and so has the effect of one anyway.
	repeatAgain repeat = iota
	// repeatOnce answers the same call with its earlier result.
	repeatOnce
	// repeatInPlace does that too, and has other words for the same spot take the place of the earlier ones.
	repeatInPlace
	// repeatRows leaves it to the tool to pass over each row that was added, in whatever words and call.
	repeatRows
)

// madeCall is JournalEntry.Call.
type madeCall struct {
	// Place is a digest of who called which tool with what, apart from the text. Arguments covers that too.
	Place     string `json:"place"`
	Arguments string `json:"arguments"`
	// Slot counts the additions at one place. A later write with the same place and slot has superseded this one.
	Slot int             `json:"slot,omitempty"`
	Data json.RawMessage `json:"data,omitempty"`
	// Made is a block or note that the write made. When that is gone, so is the write.
	Made string `json:"made,omitempty"`
}

func (c madeCall) record(outcome workspace.Outcome) json.RawMessage {
	if c.Data = json.RawMessage(textutil.JSON(outcome.Data)); len(outcome.Added) > 0 {
		c.Made = outcome.Added[0]
	}
	return json.RawMessage(textutil.JSON(c))
}

// WithoutTitles is a JournalEntry.Call whose result is cut down to the id of what it made.
func WithoutTitles(recorded json.RawMessage) json.RawMessage {
	var call madeCall
	_ = json.Unmarshal(recorded, &call) // One that cannot be read matches no call.
	return call.record(workspace.Outcome{Data: map[string]string{"id": call.Made}})
}

type earlierWrite struct {
	entry workspace.JournalEntry
	call  madeCall
}

// repeats holds the earlier writes that no call has been matched with yet, and the next free slot of each place.
type repeats struct {
	open  []earlierWrite
	slots map[string]int
	// rows has the ids of the rows that were added from each place.
	rows map[string][]string
}

func newRepeats(journal []workspace.JournalEntry) repeats {
	r := repeats{slots: map[string]int{}, rows: map[string][]string{}}
	for _, entry := range journal {
		write := earlierWrite{entry: entry}
		if json.Unmarshal(entry.Call, &write.call) != nil {
			continue
		}
		place, slot := write.call.Place, write.call.Slot
		for _, id := range gjson.GetBytes(write.call.Data, "added").Array() {
			r.rows[place] = append(r.rows[place], id.Str)
		}
		if at := slices.IndexFunc(r.open, func(w earlierWrite) bool { return w.call.Place == place && w.call.Slot == slot }); at >= 0 {
			r.open[at] = write
		} else {
			r.open = append(r.open, write)
		}
		r.slots[place] = max(r.slots[place], slot+1)
	}
	return r
}

func digest(values ...any) string { return textutil.Digest(8, values...) }

// matchEarlier describes a call, and finds the earlier write that it repeats, in the same words or, for repeatInPlace, in others.
func (s *Set) matchEarlier(ctx context.Context, t Builtin, args tool.Args) (madeCall, *earlierWrite, error) {
	spot := maps.Clone(args)
	delete(spot, "data")
	if delete(spot, "markdown"); t.repeat == repeatRows {
		clear(spot)
	}
	call := madeCall{Place: digest(s.host.Turn, s.place.Step, ctx.Value(stepKey{}), t.Name, spot), Arguments: digest(args)}
	if t.repeat == repeatRows {
		return call, nil, nil
	}
	open := s.repeats.open
	at := slices.IndexFunc(open, func(w earlierWrite) bool { return w.call.Place == call.Place && w.call.Arguments == call.Arguments })
	if at < 0 {
		// A model that has read the earlier text, and adds to it, means to.
		at = slices.IndexFunc(open, func(w earlierWrite) bool { return w.call.Place == call.Place && !s.seen.hasRead(w.call.Made) })
	}
	if at < 0 {
		if t.repeat == repeatInPlace {
			call.Slot = s.repeats.slots[call.Place]
			s.repeats.slots[call.Place]++
		}
		return call, nil, nil
	}
	earlier := open[at]
	s.repeats.open, call.Slot = slices.Delete(open, at, at+1), earlier.call.Slot
	if earlier.call.Made != "" {
		if there, err := s.workspace.Exists(ctx, earlier.call.Made); !there {
			return call, nil, err
		}
	}
	return call, &earlier, nil
}
