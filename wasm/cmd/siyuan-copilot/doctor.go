package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"siyuan-copilot/wasm/internal/doctor"
)

func doctorCommand() *cobra.Command {
	var f runnerFlags
	var asJSON bool
	command := &cobra.Command{Use: "doctor", Short: "Check the endpoint, the model, streaming, tool calls, JSON mode and the skills", Args: cobra.NoArgs}
	command.RunE = func(command *cobra.Command, _ []string) error {
		runner, err := f.runner(command.Context())
		if err != nil {
			return err
		}
		var checks []doctor.Check
		examiner := doctor.Doctor{Chat: f.chat, Models: runner.Models, Places: runner.Places}
		healthy := examiner.Run(command.Context(), func(check doctor.Check) {
			if check.Status == doctor.Running {
				return
			}
			if checks = append(checks, check); !asJSON {
				fmt.Print(checkReport(check))
			}
		})
		if asJSON {
			err = printJSON(map[string]any{"checks": checks})
		}
		if err == nil && !healthy {
			return errReported
		}
		return err
	}
	f.endpointFlags.add(command)
	command.Flags().StringVar(&f.model, "model", "", "model to check (default: SiYuan's default, or the named server's first)")
	command.Flags().StringVar(&f.skills, "skills", "", skillsUsage)
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func checkReport(check doctor.Check) string {
	var lines []string
	for _, finding := range check.Findings {
		lines = append(lines, finding.Error())
		if fix := finding.CommandFix(); fix != "" {
			lines = append(lines, "fix: "+fix)
		}
	}
	head := fmt.Sprintf("%-8s %-14s ", check.Status, check.Title.En)
	return strings.TrimSpace(head+strings.Join(lines, "\n"+strings.Repeat(" ", len(head)))) + "\n"
}
