package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

func listCommand() *cobra.Command {
	var folder string
	var asJSON, chinese bool
	command := &cobra.Command{
		Use: "list", Short: "List the skills: id, name and description", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			kernel, err := kernelFromEnvironment()
			if err != nil {
				return err
			}
			library, err := libraryOf(command.Context(), kernel, folder)
			if err != nil {
				return err
			}
			skills, problems := library.Scan(command.Context(), nil, time.Now())
			if problems.Err() != nil {
				return problems
			}
			say("%s", problems.Report())
			if skills = slices.DeleteFunc(skills, func(s skill.Summary) bool { return s.Shadowed }); asJSON {
				return printJSON(map[string]any{"skills": skills})
			}
			for _, s := range skills {
				name, about := s.Name.En, s.Description.En
				if chinese {
					name, about = s.Name.Zh, s.Description.Zh
				}
				if err := s.Diagnostics.Err(); err != nil {
					about = "error: " + err.Error()
				}
				fmt.Println(printable(s.ID + "\t" + textutil.OneLine(name) + "\t" + textutil.OneLine(about)))
			}
			return nil
		},
	}
	command.Flags().StringVar(&folder, "skills", "", skillsUsage)
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each skill's parameters and diagnostics")
	command.Flags().BoolVar(&chinese, "chinese", false, "print the Chinese names and descriptions")
	return command
}
