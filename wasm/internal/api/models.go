package api

import (
	"context"

	"siyuan-copilot/wasm/internal/doctor"
	"siyuan-copilot/wasm/internal/model"
)

func (c call) chat() *model.Client {
	return &model.Client{Transport: c.Transport, KernelURL: c.KernelURL}
}

func overviewOfModels(_ context.Context, c call, _ struct{}) (model.Overview, error) {
	return c.chat().Overview(c.Models), nil
}

func readFields(_ context.Context, _ call, typed string) (model.Fields, error) {
	return model.ReadFields(typed)
}

func checkUp(ctx context.Context, c call, _ struct{}, send func(doctor.Check)) error {
	doctor.Doctor{Chat: c.chat(), Models: c.Models, Places: c.places(ctx)}.Run(ctx, send)
	return nil
}

// listModels reads only the endpoint of the reference.
func listModels(ctx context.Context, c call, ref model.Ref) ([]model.Model, error) {
	target, err := c.Models.Target(model.Ref{Endpoint: ref.Endpoint})
	if err != nil {
		return nil, err
	}
	models, err := c.chat().Models(ctx, target.Endpoint)
	return append([]model.Model{}, models...), err
}

// testModel asks for a real completion, and then lists the models, whose context sizes may be known only now.
func testModel(ctx context.Context, c call, ref model.Ref) ([]model.Model, error) {
	target, err := c.Models.Target(ref)
	if err != nil {
		return nil, err
	}
	if err := doctor.Greet(ctx, c.chat(), target); err != nil {
		return nil, err
	}
	models, _ := listModels(ctx, c, ref) // a server needs no list to be of use
	return append([]model.Model{}, models...), nil
}
