package toolbox

import (
	"context"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/tool"
)

var errNoUser = diag.Define(diag.Error, "tools.no-user", "There is no user here to ask.", "此处没有可以询问的用户。")

func askUserTool() Builtin {
	return Builtin{
		asks: true, use: (*Set).askUser, needs: needsNothing,
		Name: "askUser", Description: "Ask the user a question, and wait for the answer.",
		Params: tool.Params{
			{Name: "question", Kind: tool.Text, Aliases: []string{"text", "prompt", "message"}},
			{Name: "options", Kind: tool.Texts, Optional: true, Aliases: []string{"choices"}},
		},
	}
}

func (s *Set) askUser(ctx context.Context, args tool.Args) (tool.Result, error) {
	if s.host.AskUser == nil {
		return tool.Result{}, errNoUser.New()
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	answer, err := s.host.AskUser(ctx, tool.Question{Skill: s.skill.ID, Text: args.Text("question"), Options: args.List("options")})
	if answer == "" {
		return tool.Result{Text: "The user chose not to answer.", Data: ""}, err
	}
	return tool.Result{Text: answer, Data: answer}, err
}
