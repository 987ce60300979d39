#!/usr/bin/env bats
# Each unit of rtl/ is proved, and each proof is shown to refute a unit with a fault in it.

proved() {
    [ "$("$BATS_TEST_DIRNAME/../proofs/prove" "$1")" = proved ]
}

refuted() {
    [ "$("$BATS_TEST_DIRNAME/../proofs/prove" "$1" "$2")" = refuted ]
}

@test "every unit has a proof" {
    for unit in "$BATS_TEST_DIRNAME"/../../rtl/*/*.sv; do
        name=$(basename "$unit" .sv)
        case $name in
        *_pkg) ;;
        # The clock gate exists only in simulation, which shell_test.c compares with the netlist.
        shell_clock) ;;
        # These only wire units together. board.bats and export.bats run them.
        board | cache | cached_accelerator | axi_accelerator) ;;
        # A CRC only makes an error unlikely, so board.bats tries this on a bad line.
        link_frames) ;;
        # Only these two units of the loop accelerator count iterations or wait for memory. The rest
        # do what their control words say, and veal.bats compares that with the ARM.
        veal_kernel | veal_answer) grep -q "^    proved $name\$" "$BATS_TEST_FILENAME" ;;
        accelerator | veal*) ;;
        # These are arithmetic with no handshake, which fpu.bats compares with the ARM's.
        fpu_*) ;;
        # Under `run --check`, spm.bats holds these to the simulator's model in every access.
        spm | spm_banks | spm_ranges) ;;
        *) grep -q "^    proved $name\$" "$BATS_TEST_FILENAME" ;;
        esac
    done
}

@test "the FIFO loses and repeats no value" {
    proved stream_fifo
    refuted stream_fifo 's/if (pop_i) head_q/if (pop_i \&\& !empty_q) head_q/'
    refuted stream_fifo 's/empty_q ? data_i : //'
}

@test "a delay line gives what its registers would" {
    proved delay_line
    refuted delay_line 's/ || advance_i && leave_i//'
    refuted delay_line 's/advance_i && pop_i/pop_i/'
}

@test "the address generator keeps its stride, count and lead" {
    proved stream_address
    refuted stream_address 's/if (fetch_i) last_q/if (take_i) last_q/'
    refuted stream_address 's/if (fetch_i != take_i)/if (fetch_i || take_i)/'
}

@test "a port gives each load its own answer, and each store to memory once" {
    proved shell_port
    refuted shell_port 's/unwanted_q <= still_pending/unwanted_q <= pending_q/'
    refuted shell_port 's/MAX_LEAD(DEPTH - 2)/MAX_LEAD(DEPTH - 1)/'
    refuted shell_port 's/loaded_q\[1\] && !abandon/loaded_q[1]/'
}

@test "the relay delays every step alike" {
    proved shell_relay
    refuted shell_relay 's/stepped_q ? region_i : held_q/region_i/'
    refuted shell_relay 's/if (steps) shell_o/shell_o/'
}

@test "the divider gives ARM's quotient in bounded time" {
    proved shell_divider
    refuted shell_divider "s/shorter || divisor_q == '0/shorter/"
    refuted shell_divider 's/negate_q ? NEGATE : READY/READY/'
}

@test "edges are on out of reset" {
    proved shell_edges
    refuted shell_edges "s/cells_q <= '1/cells_q <= '0/"
}

@test "one claim gives one run and one final status" {
    proved shell_control
    refuted shell_control 's/bus_write_i && state_q == CLAIMED/bus_write_i/'
    refuted shell_control 's/fault_q || refused_i ?/fault_q ?/'
}

@test "the shell's units move in lock step" {
    proved shell
    refuted shell 's/ && divider_ready;/;/'
    refuted shell "s/region_i.fault ? '0 : //"
    refuted shell "s/settled == '1/settled != '0/"
}

@test "leading zeros are counted for every word" {
    proved leading_zeros
    refuted leading_zeros 's/occupied\[7:4\] ==/occupied[7:5] ==/'
}

@test "a sequence holds one token" {
    proved sequence_control
    refuted sequence_control "s/leave_i ? '0 : step_o << 1/step_o << 1/"
}

@test "a loop loses only the iterations after its last" {
    proved loop_control
    refuted loop_control 's/ && !stop;/;/'
    refuted loop_control 's/<< DECISION;/<< DECISION + 1;/'
}

@test "a token edge conserves its tokens" {
    proved token_edge
    refuted token_edge 's/(taken_d) </(taken_q) </'
    refuted token_edge "s/clear_i ? '0 : taken_d/taken_d/"
}

@test "the loop accelerator completes the iterations before the first that is dropped" {
    proved veal_kernel
    refuted veal_kernel 's/live_q & ~drops_i/live_q/'
    refuted veal_kernel 's/ && !stopped_q && !drops;/ \&\& !drops;/'
    proved veal_answer
    refuted veal_answer 's/valid_q\[2\] && poison_i/poison_i/'
}

@test "the cache takes a cycle's loads before its stores" {
    proved cache_queue
    refuted cache_queue 's/write_o ? waiting_q : loads/waiting_q/'
}

@test "an access of any alignment is made whole or not at all" {
    proved cache_words
    refuted cache_words "s/asks_only ? '0 : //"
}

@test "the cache loses no store, and writes back nothing else" {
    proved cache_lines
    refuted cache_lines 's/newest_q <= entry_q.older/newest_q <= 0/'
    refuted cache_lines "s/{1'b0, beat_data_i/{1'b1, beat_data_i/"
}

@test "the UART sends and receives each byte once" {
    proved uart_transmitter
    refuted uart_transmitter "s/{4'd10, 1'b0}/{4'd9, 1'b0}/"
    proved uart_receiver
    refuted uart_receiver "s/(CLOCKS_PER_BIT - 1)/(CLOCKS_PER_BIT - 2)/"
}

@test "each command on the link makes one access" {
    proved link_commands
    refuted link_commands 's/if (shifts && bytes_q/if (bytes_q/'
    proved link_registers
    refuted link_registers 's/ && !own && !ready_o/ \&\& !own/'
}

@test "the AXI slave answers each access once, and the master keeps its bursts in range" {
    proved axi_registers
    refuted axi_registers 's/reads_status && !settled_i/1 == 0/'
    proved axi_lines
    refuted axi_lines 's/m_axi_awvalid <= !second_half_q/m_axi_awvalid <= 1/'
}

@test "the scratchpad's micro-TLB, minicache and copier give the right frame, word and offset" {
    proved spm_tlb
    refuted spm_tlb 's/frame_q == forget_frame_i/frame_q != forget_frame_i/'
    proved spm_minicache
    refuted spm_minicache 's/ && tag_q == address_q\[31:BITS\]//'
    proved spm_copier
    refuted spm_copier 's/outward_o && moved_i/moved_i/'
}
